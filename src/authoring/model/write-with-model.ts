// Runs the loop, and says why if it falls short.
import { groupBy } from '../../domain/grouping.js';
import type { Draft } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { QuestionSet } from '../flaws/question-set.js';
import type { QuizRequest, WritingContext } from '../request.js';
import { type Fault, FAULTS } from './faults.js';
import { Loop, type Limit } from './loop.js';
import type { Model } from './model.js';
import type { Reading } from './readings.js';

/** The questions for the quiz go to `context.onWritten`, a batch at a time. */
export async function writeWithModel(
  request: QuizRequest,
  readings: Reading[],
  model: Model,
  context: Pick<WritingContext, 'onProgress' | 'onWritten'>,
): Promise<{ spares: Draft[]; dropped: Fault[]; shortfall: string | null }> {
  const known = await QuestionSet.of([...request.avoid, ...request.existing, ...request.rejected]);
  const loop = new Loop(request, readings, model, known, context);
  const { kept, spares, dropped } = loop;
  // What was paid for and passed outlasts a provider that then fails.
  const limit = await loop.run().catch((error: unknown) => {
    if (error instanceof Problem && error.kind === 'upstream' && kept.length > 0) return error;
    throw error;
  });
  const isShort = limit !== null && kept.length < request.count;
  return {
    spares: spares.map(({ question }) => question),
    dropped,
    shortfall: isShort ? explainShortfall(kept.length, request, dropped, limit) : null,
  };
}

function explainShortfall(
  written: number,
  { count, topics, objectiveIds }: QuizRequest,
  faults: Fault[],
  limit: Limit | Problem,
): string {
  const narrowed = topics.length > 0 ? 'topics' : objectiveIds.length > 0 && 'objectives';
  const usedUp = `The material is used up: the model found nothing ${written + faults.length > 0 ? 'more ' : ''}to ask${narrowed ? ` on these ${narrowed}` : ''} that the course does not have. Add files that teach the subject${narrowed ? `, or widen the ${narrowed}` : ''}.`;
  const repeats = faults.filter((fault) => fault === 'repeat').length;
  const tooFew = 'Too few drafts passed the judges. Try other files, or a stronger model.';
  const advice: Record<Limit, string> = {
    allowance: 'The token budget ran out. Have it raised, then ask for the rest.',
    attempts: repeats > faults.length / 2 ? usedUp : tooFew,
    materials: faults.length - repeats > written + repeats + 2 ? tooFew : usedUp,
  };
  const dropped = [...groupBy(faults, (fault) => fault)]
    .sort(([, left], [, right]) => right.length - left.length)
    .map(([fault, { length }]) => `${FAULTS[fault].reason} (${length})`);
  return [
    `Wrote ${written} of ${counted(count, 'question')}.`,
    limit instanceof Problem ? `Then the model failed. ${limit.message}` : advice[limit],
    ...(dropped.length > 0 ? [`Reasons for dropping a draft: ${dropped.join('; ')}.`] : []),
  ].join(' ');
}
