import type { Credits } from '../../domain/credits.js';
import { originalIdOf } from '../../domain/forms.js';
import { groupBy } from '../../domain/grouping.js';
import type { Objective } from '../../domain/objectives.js';
import { letOthersRun } from '../../domain/turns.js';
import { ClassResults } from '../../reports/outcomes/results.js';
import { loadCourse, type Course } from '../../store/courses.js';
import { ItemTags } from '../../store/item-details.js';
import { Members, type Member } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { standardOf } from '../../store/outcomes.js';
import { unsettledAttempts, type Unsettled } from '../../store/quiz-credits.js';
import { quizzesIn, type StoredQuiz } from '../../store/quizzes.js';
import { creditsOf } from './credits.js';

export type Student = Pick<
  Member,
  'personId' | 'lmsId' | 'name' | 'role' | 'enrolled' | 'sectionIds'
>;

export interface Form {
  quiz: StoredQuiz;
  credits: Credits;
}

/** All that the pages on students and outcomes are made from. */
export interface CourseResults {
  course: Course;
  objectives: Objective[];
  standard: number;
  /** Those who count in statistics, whether or not they are still enrolled. */
  students: Student[];
  /** By the original's id. A pre-test comes before the teaching, and is left out. */
  forms: Map<string, Form[]>;
  objectiveOf: Map<string, string | null>;
  unsettled: Unsettled[];
}

export async function loadCourseResults(
  scope: InCourse,
  { stores } = { stores: false },
): Promise<CourseResults> {
  const [course, all, objectives, standard, students] = await Promise.all([
    loadCourse(scope),
    quizzesIn(scope),
    objectivesOf(scope),
    standardOf(scope),
    Members.find(
      { ...inCourse(scope), uncounted: { $ne: true } },
      'personId lmsId name role enrolled sectionIds',
    )
      .batchSize(1000)
      .lean(),
  ]);
  const quizzes = all.filter(({ isPretest }) => !isPretest);
  const unsettled = await unsettledAttempts(
    scope,
    quizzes.map(({ id }) => id),
  );
  const forms: Form[] = [];
  for (const quiz of quizzes)
    forms.push({ quiz, credits: await creditsOf(course, quiz, { unsettled, stores }) });
  const tags = await ItemTags.find(
    { ...inCourse(scope), itemId: { $in: forms.flatMap(({ credits }) => credits.itemIds) } },
    'itemId objectiveId',
  ).lean();
  return {
    ...{ course, objectives, standard, students, unsettled },
    forms: groupBy(forms, ({ quiz }) => originalIdOf(quiz)),
    objectiveOf: new Map(tags.map(({ itemId, objectiveId }) => [itemId, objectiveId])),
  };
}

export async function resultsOf(
  { objectives, objectiveOf, forms }: CourseResults,
  personIds: string[],
): Promise<ClassResults> {
  const objectiveIds = objectives.map(({ id }) => id);
  const results = new ClassResults(personIds, objectiveIds, objectiveOf);
  for (const [quizId, ofQuiz] of forms) {
    await letOthersRun();
    results.addQuiz(
      quizId,
      ofQuiz.map(({ credits }) => credits),
    );
  }
  return results;
}
