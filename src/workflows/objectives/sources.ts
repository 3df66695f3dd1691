// Where proposals come from: pasted text, a file, another course or the model.
import { proposeObjectives } from '../../authoring/objectives/propose.js';
import type { WritingContext } from '../../authoring/request.js';
import { MOST_OBJECTIVES } from '../../domain/objectives.js';
import { Problem } from '../../domain/problem.js';
import type { CourseFile } from '../../materials/file-types.js';
import {
  objectivesInFile,
  type objectivesIn,
  type objectivesInDocuments,
} from '../../materials/objectives.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import type { Actor } from '../../store/audit.js';
import { loadCourse } from '../../store/courses.js';
import type { InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { jobScopeNamed, type WritingJob } from '../../store/writing-jobs.js';
import { bankCourses } from '../bank/bank.js';
import { pullMaterials } from '../materials/pull.js';
import { propose } from './objectives.js';

const READER = new URL('../../materials/objectives.js', import.meta.url);
const inText = isolated<typeof objectivesIn>(READER, 'objectivesIn');
const inDocuments = isolated<typeof objectivesInDocuments>(READER, 'objectivesInDocuments');

/** A paragraph that was taken for an objective is cut here, and must be shortened to be confirmed. */
const LONGEST_PROPOSED = 1000;

/** Gives how many are new to the course. */
async function proposeTexts(scope: InCourse, texts: string[], source: string): Promise<number> {
  if (texts.length === 0) throw new Problem('invalid', `No objectives were found in ${source}.`);
  if (texts.length > MOST_OBJECTIVES)
    throw new Problem(
      'invalid',
      `There are ${texts.length} lines in ${source} that could be objectives, and a course has at most ${MOST_OBJECTIVES}. Paste only those that you mean.`,
    );
  const offered = texts.map((text) => ({ text: text.slice(0, LONGEST_PROPOSED) }));
  const { ids, added } = await propose(scope, offered);
  if (!ids.includes(null)) return added;
  throw new Problem(
    'conflict',
    'Too many proposals wait. Confirm or dismiss them, then try again.',
  );
}

export const proposePasted = async (scope: InCourse, text: string): Promise<number> =>
  proposeTexts(scope, await inText(text), 'what you pasted');

export const proposeFromUpload = async (scope: InCourse, file: CourseFile): Promise<number> =>
  proposeTexts(scope, await objectivesInFile(file), file.path);

export async function proposeFromMaterial(actor: Actor, materialId: string): Promise<number> {
  const { documents, skipped } = await pullMaterials(actor, [materialId]);
  if (!documents[0]) throw new Problem('invalid', `That file was not read. ${skipped[0]?.reason}`);
  return proposeTexts(actor, await inDocuments(documents), documents[0].path);
}

/** This person's other courses that have objectives. */
export async function coursesWithObjectives(
  actor: Actor,
): Promise<{ courseId: string; title: string }[]> {
  const others = (await bankCourses(actor)).filter(({ courseId }) => courseId !== actor.courseId);
  const lists = await Promise.all(others.map((course) => objectivesOf({ ...actor, ...course })));
  return others.filter((_, at) => lists[at]!.length > 0);
}

export async function proposeFromCourse(actor: Actor, courseId: string): Promise<number> {
  if (!(await bankCourses(actor)).some((course) => course.courseId === courseId))
    throw new Problem('not-found', 'You do not teach that course.');
  return (await propose(actor, await objectivesOf({ ...actor, courseId }))).added;
}

export const objectivesJobScope = jobScopeNamed('objectives');

export async function proposeWithModel(
  job: WritingJob,
  materialIds: string[],
  context: WritingContext,
): Promise<Pick<WritingJob, 'outcome' | 'skipped'>> {
  const { signal, onProgress } = context;
  const { documents, skipped } = await pullMaterials(job, materialIds, {
    signal,
    onProgress: (done, total) =>
      onProgress?.({
        message: `Reading course files (${done} of ${total})`,
        done: done / total / 2,
      }),
  });
  if (documents.length === 0)
    return { skipped, outcome: 'None of the chosen files could be read.' };
  onProgress?.({ message: 'Asking the model', done: 0.5 });
  const [{ title }, objectives] = await Promise.all([loadCourse(job), objectivesOf(job)]);
  const covered = objectives.map(({ text }) => text);
  const texts = await proposeObjectives(title, documents, covered, context);
  signal?.throwIfAborted();
  const { added } = await propose(
    job,
    texts.map((text) => ({ text })),
  );
  return { skipped, outcome: added > 0 ? null : 'The model proposed nothing that is new.' };
}
