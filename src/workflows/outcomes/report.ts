// For each objective, the share of a term's students who met the standard.
import { DateTime } from 'luxon';
import { seesGrades, type Role } from '../../domain/launch.js';
import { coarsened, type Outcome } from '../../domain/outcomes.js';
import { cohortsOf } from '../../reports/outcomes/cohorts.js';
import { isEnough, meets } from '../../reports/outcomes/mastery.js';
import type { Actor } from '../../store/audit.js';
import type { Course } from '../../store/courses.js';
import { Members } from '../../store/members.js';
import { CourseObjectives } from '../../store/objectives.js';
import { summaryOf, type SummaryRow } from '../../store/outcomes.js';
import { studentsSeenBy } from '../grades/students-seen.js';
import { loadCourseResults, resultsOf, type CourseResults } from './course-results.js';

/** Each costs as much to read as this one. */
const MOST_OTHER_COURSES = 6;

/** Term by term, earliest first. */
export async function outcomesOf(
  results: CourseResults,
  isSeen: (personId: string) => boolean = () => true,
): Promise<Outcome[]> {
  const { course, objectives, standard, students, forms } = results;
  const counted = new Set(students.map(({ personId }) => personId));
  const credits = [...forms.values()].flat().map((form) => form.credits);
  const monthOf = (time: number): string =>
    DateTime.fromMillis(time, { zone: course.timeZone ?? 'UTC' }).toFormat('yyyy-MM');
  const outcomes: Outcome[] = [];
  for (const cohort of cohortsOf(credits, (personId) => counted.has(personId))) {
    const personIds = cohort.personIds.filter(isSeen);
    if (personIds.length === 0) continue;
    const term = { course: course.title, from: monthOf(cohort.from), to: monthOf(cohort.to) };
    const ofCohort = await resultsOf(results, personIds);
    for (const [at, { id, text }] of objectives.entries()) {
      const { tallies, itemIds, quizIds } = ofCohort.objectives.get(id)!;
      const judged = tallies.filter(isEnough);
      outcomes.push({
        ...{ ...term, objectiveId: id, objective: text, position: at + 1, standard },
        questions: itemIds.size,
        quizzes: quizIds.size,
        students: judged.length,
        met: judged.filter((tally) => meets(tally, standard)).length,
        unjudged: tallies.length - judged.length,
      });
    }
  }
  return outcomes;
}

/** The summary of terms whose students' data has since been removed. */
export async function keptOutcomes(course: Course): Promise<SummaryRow[]> {
  const { studentsRemovedAt } = course;
  if (!studentsRemovedAt) return [];
  return (await summaryOf(course)).filter(({ computedAt }) => computedAt <= studentsRemovedAt);
}

/** In the other courses that this person has taught the whole of, by this course's standard. */
async function otherTerms(
  actor: Actor,
  { objectives, standard }: CourseResults,
): Promise<Outcome[]> {
  const { institutionId, personId } = actor;
  const taught = (await Members.find({ institutionId, personId }).lean())
    .filter((one) => seesGrades(one.role) && !one.sectionsOnly && one.courseId !== actor.courseId)
    .reverse();
  const ids = objectives.map(({ id }) => id);
  const sharing = await CourseObjectives.distinct('courseId', {
    institutionId,
    courseId: { $in: taught.map(({ courseId }) => courseId) },
    'objectives.id': { $in: ids },
  });
  const others = taught.filter(({ courseId }) => sharing.includes(courseId));
  const outcomes: Outcome[] = [];
  for (const member of others.slice(0, MOST_OTHER_COURSES)) {
    const other = await loadCourseResults(member);
    const exact = await outcomesOf(member.enrolled ? { ...other, standard } : other);
    // One who is no longer on its roster sees what an administrator would.
    outcomes.push(...(await keptOutcomes(other.course)));
    outcomes.push(...(member.enrolled ? exact : exact.flatMap(coarsened)));
  }
  return outcomes.filter(({ objectiveId }) => ids.includes(objectiveId));
}

export interface OutcomesReport {
  results: CourseResults;
  /** Whom the counts are of, and whether they are exact. */
  view: 'whole' | 'sections' | 'coarse';
  /** This course's latest term, in the order of its objectives. */
  latest: Outcome[];
  /** Its earlier terms, and other courses'. */
  others: Outcome[];
}

export async function outcomesReport(actor: Actor & { role: Role }): Promise<OutcomesReport> {
  const [results, seen] = await Promise.all([loadCourseResults(actor), studentsSeenBy(actor)]);
  const view = !seesGrades(actor.role) ? 'coarse' : seen.everyone ? 'whole' : 'sections';
  const own = [
    ...(view === 'sections' ? [] : await keptOutcomes(results.course)),
    ...(await outcomesOf(results, view === 'sections' ? seen.has : undefined)),
  ];
  const shown = view === 'coarse' ? own.flatMap(coarsened) : own;
  const isLatest = ({ from }: Outcome): boolean => from === own.at(-1)?.from;
  return {
    results,
    view,
    latest: shown.filter(isLatest),
    others: [
      ...shown.filter((outcome) => !isLatest(outcome)),
      ...(view === 'whole' ? await otherTerms(actor, results) : []),
    ],
  };
}
