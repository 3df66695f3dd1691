import type { Objective, Vocabulary } from '../domain/objectives.js';
import { defineOwnedModel, embedded, inCourse, text, type InCourse } from './model.js';

export interface ObjectiveLists {
  objectives: Objective[];
  /** They wait for the instructor. A tag may name one, and counts once it is confirmed. */
  proposed: Objective[];
}

/** One record a course, so that its list changes in one write. */
export const CourseObjectives = defineOwnedModel<
  InCourse &
    ObjectiveLists & {
      vocabularies: Vocabulary[];
      /** A model's, for this list. Null if it found that none fits. */
      suggested: { itemId: string; objectiveId: string | null }[];
    }
>(
  'courseObjectives',
  {
    courseId: text,
    objectives: [embedded],
    proposed: [embedded],
    vocabularies: [embedded],
    suggested: [embedded],
  },
  [[{ institutionId: 1, courseId: 1 }, { unique: true }]],
);

export async function objectiveListsOf(scope: InCourse): Promise<ObjectiveLists> {
  const stored = await CourseObjectives.findOne(inCourse(scope), 'objectives proposed').lean();
  return { objectives: stored?.objectives ?? [], proposed: stored?.proposed ?? [] };
}

/** Those that the instructor has confirmed, in their order. */
export const objectivesOf = async (scope: InCourse): Promise<Objective[]> =>
  (await objectiveListsOf(scope)).objectives;
