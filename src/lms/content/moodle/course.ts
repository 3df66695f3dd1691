import { strictest, type Availability } from '../../../domain/availability.js';
import { groupBy } from '../../../domain/grouping.js';
import type { LaunchCourse } from '../../../domain/launch.js';
import { inline, type ContentEntry, type Listing } from '../entry.js';
import { moduleEntries, type ModuleContext } from './modules.js';
import {
  assignmentsReply,
  coursesReply,
  dateRules,
  sectionsReply,
  type ModuleRecord,
  type SectionRecord,
} from './records.js';
import type { MoodleService } from './service.js';

/** The service account can read many courses, so the only id used is the one that Moodle signed. */
export async function listMoodleCourse(
  service: MoodleService,
  { lmsId: courseId }: Pick<LaunchCourse, 'lmsId'>,
  maxFileBytes: number,
): Promise<Listing> {
  // First and alone: it is the one call that says when the course is closed to the account.
  const sections = await service.call(
    'core_course_get_contents',
    { courseid: courseId },
    sectionsReply,
  );
  const [assigned, details] = await Promise.all([
    service.call(
      'mod_assign_get_assignments',
      { 'courseids[0]': courseId, includenotenrolledcourses: '1' },
      assignmentsReply,
    ),
    service.call(
      'core_course_get_courses_by_field',
      { field: 'id', value: courseId },
      coursesReply,
    ),
  ]);
  const assignments = assigned.courses.flatMap((course) => course.assignments);
  const context: ModuleContext = {
    download: (url, name) => service.download(url, name, maxFileBytes),
    assignments: new Map(assignments.map((assignment) => [assignment.cmid, assignment])),
  };

  function sectionEntries(section: SectionRecord, outer: Partial<Availability>): ContentEntry[] {
    const availability = strictest(outer, availabilityOf(section), {
      hidden: section.hiddenbynumsections === 1,
    });
    const summary = { key: `section:${section.id}`, title: 'Section summary', availability };
    const inModules = section.modules.flatMap((module) => {
      const rules = strictest(availability, availabilityOf(module), {
        hidden: module.visibleoncoursepage === 0,
      });
      if (module.modname !== 'subsection') return moduleEntries(module, rules, context);
      return sections
        .filter(
          ({ component, itemid }) => component === 'mod_subsection' && itemid === module.instance,
        )
        .flatMap((inner) => sectionEntries(inner, rules))
        .map((entry) => ({ ...entry, place: [module.name, ...entry.place] }));
    });
    return [...inline({ ...summary, kind: 'text' }, section.summary), ...inModules].map(
      (entry) => ({
        ...entry,
        section: section.name,
      }),
    );
  }

  const summary = { key: 'summary', title: 'Course summary', availability: strictest() };
  const entries = [
    ...toldApart(sections.filter(({ component }) => !component)).flatMap((s) =>
      sectionEntries(s, {}),
    ),
    ...inline({ ...summary, kind: 'syllabus' }, details.courses[0]?.summary),
  ];
  return { entries, gaps: [] };
}

/** Moodle calls every section that nobody has named "New section", so namesakes get their number. */
function toldApart(sections: SectionRecord[]): SectionRecord[] {
  const namesakes = groupBy(sections, ({ name }) => name);
  return sections.map((section) =>
    namesakes.get(section.name)?.length === 1
      ? section
      : { ...section, name: `${section.name} (${section.section})` },
  );
}

/** `uservisible` speaks of our account, which may see what students cannot. */
function availabilityOf(record: SectionRecord | ModuleRecord): Availability {
  const hidden = record.visible === 0;
  if (!record.availability) {
    return strictest({ hidden, locked: !record.uservisible || Boolean(record.availabilityinfo) });
  }
  const dates = dateRules.safeParse(record.availability).data?.c.map(({ d, t }) => ({
    [d === '>=' ? 'opensAt' : 'closesAt']: new Date(t * 1000),
  }));
  return strictest({ hidden, locked: dates === undefined }, ...(dates ?? []));
}
