import { classify } from '../../authoring/objectives/classify.js';
import { wordsOfQuestion } from '../../authoring/objectives/suggest.js';
import type { WritingContext } from '../../authoring/request.js';
import { counted } from '../../domain/wording.js';
import { findItems, latestVersions } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { CourseObjectives, objectivesOf } from '../../store/objectives.js';
import { jobScopeNamed } from '../../store/writing-jobs.js';

/** Bounds what one press of the button can spend. */
export const MOST_ASKED = 300;

export const taggingJobScope = jobScopeNamed('tagging');

/** Stores the model's suggestion for each item, and says if any were passed over. */
export async function suggestWithModel(
  scope: InCourse,
  itemIds: string[],
  context: WritingContext,
): Promise<string | null> {
  const objectives = await objectivesOf(scope);
  const items = await findItems(scope.institutionId, await latestVersions(scope, itemIds));
  const questions = items.map((item) => ({ itemId: item.itemId, text: wordsOfQuestion(item) }));
  let done = 0;
  for await (const batch of classify(objectives, questions, context)) {
    await CourseObjectives.collection.updateOne(
      { ...inCourse(scope), objectives },
      { $addToSet: { suggested: { $each: batch } } },
    );
    done += batch.length;
    context.onProgress?.({ message: `Read ${done} of ${items.length}`, done: done / items.length });
  }
  const left = items.length - done;
  return left === 0 ? null : `The model passed over ${counted(left, 'question')}.`;
}
