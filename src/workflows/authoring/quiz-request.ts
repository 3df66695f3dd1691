// Everything that a writer is told, gathered from the course.
import { materialText } from '../../authoring/model/readings.js';
import { shown } from '../../authoring/model/shown.js';
import type { QuizRequest } from '../../authoring/request.js';
import type { WritingBrief } from '../../domain/brief.js';
import type { CourseDocument } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { loadCourse } from '../../store/courses.js';
import { latestVersions } from '../../store/items.js';
import { objectivesOf } from '../../store/objectives.js';
import type { Actor } from '../../store/audit.js';
import type { WritingJob } from '../../store/writing-jobs.js';
import { pullMaterials } from '../materials/pull.js';
import { faultInQuestion } from '../questions/checks.js';
import { knownQuestions } from '../questions/known.js';
import { asChosen } from './sources.js';

async function styleExamples(actor: Actor, { like }: WritingBrief): Promise<string[]> {
  const questions = like.itemIds.length > 0 ? await latestVersions(actor, like.itemIds) : [];
  const examples = questions.map((question) => shown(question));
  if (like.materialIds.length === 0) return examples;
  const { documents, skipped } = await pullMaterials(actor, like.materialIds);
  if (documents.length > 0) return [...examples, ...documents.map((one) => materialText([one]))];
  throw new Problem('invalid', `The exam to follow was not read. ${skipped[0]?.reason ?? ''}`);
}

/** The same each time for one job, so that a journal can replay it. */
export async function quizRequestOf(
  job: Actor & Pick<WritingJob, 'id' | 'examples' | 'createdAt'>,
  brief: WritingBrief,
  documents: CourseDocument[],
): Promise<QuizRequest> {
  const [course, objectives, { held, rejected }, like] = await Promise.all([
    loadCourse(job),
    objectivesOf(job),
    knownQuestions(job, job.createdAt),
    styleExamples(job, brief),
  ]);
  return {
    ...brief,
    ...job.examples,
    courseTitle: course.title,
    documents: await asChosen(job, documents),
    seed: Number.parseInt(job.id.slice(0, 8), 16),
    objectives,
    objectiveIds: brief.objectiveIds.filter((id) => objectives.some((one) => one.id === id)),
    avoid: [...held, ...rejected].sort(
      (left, right) => +left.createdAt - +right.createdAt || (left.itemId < right.itemId ? -1 : 1),
    ),
    like,
    faultOf: faultInQuestion,
  };
}
