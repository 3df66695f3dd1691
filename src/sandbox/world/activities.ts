import { randomUUID } from 'node:crypto';
import { found, nextId, type Site } from '../site.js';
import type { Activity, Column, Course, Grade, Person, Tool } from './records.js';

export type ActivityDetails = Partial<Omit<Activity, 'id' | 'linkId' | 'clientId'>> &
  Pick<Partial<Column>, 'resourceId' | 'tag' | 'submissionReview'> & {
    title: string;
    /** Without points the activity is ungraded. */
    points?: number;
    tool?: Tool;
  };

export const newLinkId = (site: Site): string =>
  site.kind === 'canvas' ? randomUUID() : nextId(site);

/** The tool that is meant when none is named: the one registered last. */
export const latestTool = (site: Site): Tool =>
  found(site.state.tools.at(-1), 'No tool is installed in the sandbox yet.');

export const courseOf = (site: Site, record: Activity | Column): Course =>
  found(
    site.state.courses.find(({ activities, columns }) =>
      [...activities, ...columns].includes(record),
    ),
    'That activity is in no course.',
  );

export const activityById = (course: Course, id: unknown): Activity =>
  found(
    course.activities.find((activity) => activity.id === id),
    'There is no such activity.',
  );

export const activityOf = (course: Course, column: Column): Activity | undefined =>
  course.activities.find(({ id }) => id === column.activityId);

export const columnsOf = (course: Course, activity: Activity): Column[] =>
  course.columns.filter(({ activityId }) => activityId === activity.id);

export function addActivity(site: Site, course: Course, details: ActivityDetails): Activity {
  const { points, resourceId, tag, submissionReview, tool = latestTool(site), ...rest } = details;
  const activity: Activity = {
    description: '',
    custom: {},
    published: true,
    newWindow: false,
    ...rest,
    id: nextId(site),
    linkId: newLinkId(site),
    clientId: tool.clientId,
  };
  course.activities.push(activity);
  if (points !== undefined) {
    const column = { label: activity.title, scoreMaximum: points, resourceId, tag };
    addColumn(site, course, tool, { ...column, submissionReview }, activity).coupled = true;
  }
  return activity;
}

export function addColumn(
  site: Site,
  course: Course,
  tool: Tool,
  details: Pick<Column, 'label' | 'scoreMaximum' | 'resourceId' | 'tag' | 'submissionReview'>,
  activity?: Activity,
): Column {
  const { label, scoreMaximum, resourceId, tag, submissionReview } = details;
  const column: Column = {
    id: nextId(site),
    clientId: tool.clientId,
    activityId: activity?.id,
    coupled: false,
    label,
    scoreMaximum,
    resourceId,
    tag,
    submissionReview,
    locked: false,
    textOnly: false,
    grades: {},
  };
  course.columns.push(column);
  return column;
}

export function removeActivity(site: Site, activity: Activity): void {
  const course = courseOf(site, activity);
  course.activities = course.activities.filter((other) => other !== activity);
  course.columns = course.columns.filter(({ activityId }) => activityId !== activity.id);
}

/** An activity's first column, or the column itself. */
export const columnOf = (site: Site, record: Activity | Column): Column =>
  'grades' in record
    ? record
    : found(columnsOf(courseOf(site, record), record)[0], 'That activity is not graded.');

/** A person's grade record, made empty if they have none. */
export const openGrade = (column: Column, person: Person): Grade =>
  (column.grades[person.id] ??= {
    score: null,
    comments: [],
    attempts: 0,
    late: false,
    overridden: false,
    locked: false,
  });

/** Both gradebooks store a fixed number of decimals. */
export const rescale = (score: number, from: number, to: number): number =>
  from === 0 ? score : Number(((score * to) / from).toFixed(5));

/** A teacher's edit in the gradebook. Only Canvas can excuse. */
export function setGrade(
  site: Site,
  record: Activity | Column,
  person: Person,
  entry: number | 'excused' | null,
): Grade {
  const column = columnOf(site, record);
  const grade = openGrade(column, person);
  const points = entry === 'excused' ? null : entry;
  Object.assign(grade, { score: points, overridden: points !== null, byTeacher: true });
  if (site.kind === 'moodle') return Object.assign(grade, { timestamp: new Date().toISOString() });
  if (points !== null && site.settings.resultsForTypedGrades)
    grade.result ??= { id: nextId(site), score: null, maximum: null };
  if (grade.result) {
    grade.result.score = points;
    grade.result.maximum ??= column.scoreMaximum;
  }
  return Object.assign(grade, { excused: entry === 'excused', awaitsMarking: false });
}

/** A teacher changes what an assignment is worth. Moodle rescales its grades, and Canvas does not. */
export function setPoints(site: Site, record: Activity | Column, points: number): void {
  const column = columnOf(site, record);
  for (const grade of Object.values(column.grades)) {
    if (grade.score === null) continue;
    if (site.kind === 'canvas') grade.byTeacher = true;
    else grade.score = rescale(grade.score, column.scoreMaximum, points);
  }
  column.scoreMaximum = points;
}

/** Filters a course's columns as the query of a line item list asks. */
export const matchingColumns = (
  course: Course,
  tool: Tool,
  query: Partial<Record<string, string>>,
): Column[] =>
  course.columns.filter(
    (column) =>
      column.clientId === tool.clientId &&
      (!query.tag || column.tag === query.tag) &&
      (!query.resource_id || column.resourceId === query.resource_id) &&
      (!query.resource_link_id || activityOf(course, column)?.linkId === query.resource_link_id),
  );
