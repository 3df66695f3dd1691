import { found, nextId, randomHex, type Site } from '../site.js';
import { addActivity, columnsOf, courseOf, newLinkId } from './activities.js';
import { firstSchool } from './people.js';
import type { Activity, Column, Course, Section, Tool } from './records.js';

export const findCourse = (site: Site, id: unknown): Course | undefined =>
  site.state.courses.find((course) => course.id === id);

export const courseById = (site: Site, id: unknown): Course =>
  found(findCourse(site, id), 'There is no such course.');

export function addCourse(
  site: Site,
  details: { title?: string; label?: string; syllabus?: string; school?: { id: string } } = {},
): Course {
  const course = emptyCourse(site, details);
  for (const tool of site.state.tools) addDashboard(site, course, tool);
  return course;
}

function emptyCourse(site: Site, details: NonNullable<Parameters<typeof addCourse>[1]>): Course {
  const id = nextId(site);
  const course: Course = {
    id,
    contextId: site.kind === 'canvas' ? randomHex(40) : id,
    schoolId: (details.school ?? firstSchool(site)).id,
    title: details.title ?? `Sample course ${id}`,
    label: details.label ?? `SAMPLE ${id}`,
    syllabus: details.syllabus ?? '',
    published: true,
    concluded: false,
    history: [],
    serviceAccess: true,
    enrolments: [],
    sections: [],
    contents: [],
    activities: [],
    columns: [],
  };
  site.state.courses.push(course);
  return course;
}

export const dashboardOf = (course: Course, tool: Tool): Activity | undefined =>
  course.activities.find(
    (activity) =>
      activity.clientId === tool.clientId && activity.title === tool.name && !activity.url,
  );

/** Moodle has no course menu entry for a tool, so an ungraded activity stands in for one. */
export function addDashboard(site: Site, course: Course, tool: Tool): void {
  if (site.kind === 'moodle' && !dashboardOf(course, tool)) {
    addActivity(site, course, { title: tool.name, tool });
  }
}

export function addSection(
  site: Site,
  course: Course,
  details: Partial<Section> & { name: string },
): Section {
  const section = { hidden: false, ...details, id: nextId(site) };
  course.sections.push(section);
  return section;
}

function copyColumn(site: Site, column: Column, target: Course, activity?: Activity): void {
  const label = column.coupled && activity ? activity.title : column.label;
  target.columns.push({ ...column, id: nextId(site), activityId: activity?.id, label, grades: {} });
}

function copyActivity(site: Site, from: Course, to: Course, original: Activity): Activity {
  const copy = {
    ...structuredClone(original),
    id: nextId(site),
    linkId: original.linkId && newLinkId(site),
    title: from === to ? `${original.title} (copy)` : original.title,
  };
  to.activities.push(copy);
  for (const column of columnsOf(from, original)) copyColumn(site, column, to, copy);
  return copy;
}

export function duplicateActivity(site: Site, activity: Activity): Activity {
  const course = courseOf(site, activity);
  return copyActivity(site, course, course, activity);
}

/**
 * Copies content, activities and columns, without grades. A new course (Canvas's copy, Moodle's
 * restore) gets the source's teachers. `into` imports, of which Moodle keeps no history.
 */
export function copyCourse(site: Site, source: Course, { into }: { into?: Course } = {}): Course {
  const { title, label, syllabus, schoolId } = source;
  const target =
    into ??
    emptyCourse(site, { title: `${title} (copy)`, label, syllabus, school: { id: schoolId } });
  if (!into) {
    target.enrolments = structuredClone(source.enrolments.filter((e) => e.role === 'teacher'));
  }
  if (!into || site.kind === 'canvas') {
    target.history = [...new Set([source.contextId, ...source.history, ...target.history])];
  }
  const sections = new Map(source.sections.map((s) => [s.id, addSection(site, target, s).id]));
  for (const content of structuredClone(source.contents)) {
    const parts = content.parts.map((part) => ({ ...part, id: nextId(site) }));
    const sectionId = sections.get(content.sectionId ?? '');
    target.contents.push({ ...content, id: nextId(site), sectionId, parts });
  }
  for (const activity of source.activities) copyActivity(site, source, target, activity);
  for (const column of source.columns) if (!column.activityId) copyColumn(site, column, target);
  return target;
}
