import type { Objective } from '../domain/objectives.js';
import { defineOwnedModel, embedded, inCourse, text, type InCourse } from './model.js';

/** One record a course, so that its list changes in one write. */
export const CourseObjectives = defineOwnedModel<InCourse & { objectives: Objective[] }>(
  'courseObjectives',
  { courseId: text, objectives: embedded },
  [[{ institutionId: 1, courseId: 1 }, { unique: true }]],
);

/** Those that the instructor has confirmed, in their order. */
export async function objectivesOf(scope: InCourse): Promise<Objective[]> {
  return (await CourseObjectives.findOne(inCourse(scope)).lean())?.objectives ?? [];
}
