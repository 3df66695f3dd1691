// Turns the loop's approved drafts into a quiz.
import type { ChoiceDraft } from '../../domain/choice-question.js';
import { groupBy } from '../../domain/grouping.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import type { QuizRequest, WritingContext, WrittenQuiz } from '../request.js';
import type { Approved, DraftOutcome } from './draft-cycle.js';
import { FAULTS } from './faults.js';
import { Loop, type Limit } from './loop.js';
import type { Model } from './model.js';
import { arranged } from './writer.js';

export const KEY_CONFIRMED = {
  check: 'final-judge',
  passed: true,
  message: 'The model solved this without seeing the key, and chose the same answer.',
};

export async function writeWithModel(
  request: QuizRequest,
  model: Model,
  onProgress?: WritingContext['onProgress'],
): Promise<WrittenQuiz & { attempts: DraftOutcome[] }> {
  const loop = new Loop(request, model, onProgress);
  const { attempts } = loop;
  // What was paid for and approved outlasts a provider that then fails.
  const failure = await loop.run().catch((error: unknown) => {
    const isProvider = error instanceof Problem && error.kind === 'upstream';
    if (isProvider && attempts.some(({ approved }) => approved)) return error;
    throw error;
  });
  const chosen = choose(
    attempts.flatMap(({ approved }) => approved ?? []),
    request,
  );
  const items = chosen.map(({ draft, concept, source, difficulty }): ChoiceDraft => ({
    ...arranged(draft, 0),
    concept: concept.name,
    source,
    author: { kind: 'model', model: model.settings.name },
    verdicts: [KEY_CONFIRMED],
    judgedDifficulty: difficulty,
  }));
  const shortfall =
    items.length < request.count
      ? explainShortfall(items.length, request, attempts, failure ?? loop.limit)
      : null;
  return { items, shortfall, usage: model.usage, attempts };
}

/**
 * Picks by difficulty, and keeps the course's order. Questions that still hold a cue, or share an
 * excerpt with an earlier one, only make up the number.
 */
function choose(approved: Approved[], { count, difficulty, documents }: QuizRequest): Approved[] {
  const clean = approved.filter(({ hasCues }) => !hasCues);
  const varied = clean.filter(
    (one) => clean.find(({ concept }) => concept.excerpt === one.concept.excerpt) === one,
  );
  const chosen: Approved[] = [];
  for (const pool of [varied, clean, approved]) {
    const unused = pool.filter((one) => !chosen.includes(one));
    chosen.push(...byDifficulty(unused, count - chosen.length, difficulty));
  }
  const passages = documents.flatMap((document) => document.passages);
  const place = ({ concept }: Approved): number =>
    passages.findIndex((passage) => passage === concept.excerpt.passages[0]);
  return chosen.sort((left, right) => place(left) - place(right));
}

function byDifficulty(
  pool: Approved[],
  wanted: number,
  level: QuizRequest['difficulty'],
): Approved[] {
  const sign = level === 'easier' ? 1 : -1;
  const ranked = pool.toSorted((left, right) => sign * (left.difficulty - right.difficulty));
  if (level !== 'mixed' || ranked.length <= wanted) return ranked.slice(0, wanted);
  return Array.from({ length: wanted }, (_, at) => (at + 0.5) / wanted).flatMap(
    (quantile) => ranked[Math.floor(quantile * ranked.length)] ?? [],
  );
}

function explainShortfall(
  written: number,
  { count, topics }: QuizRequest,
  attempts: DraftOutcome[],
  limit: Limit | Problem,
): string {
  const onTopics = topics.length > 0 ? ' on these topics' : '';
  const advice: Record<Limit, string> = {
    allowance: 'The token budget ran out. Have it raised, then ask for the rest.',
    attempts: 'Too few drafts passed the judges. Try other files, or a stronger model.',
    materials:
      attempts.length > 2 * written + 2
        ? `Too few drafts passed the judges, and the model found nothing more to ask${onTopics}. Add files, or use a stronger model.`
        : `The model found ${written > 0 ? 'nothing more' : 'nothing'} to ask${onTopics} in the materials it read. Add files that teach the subject${onTopics && ', or widen the topics'}.`,
  };
  const faults = attempts.flatMap(({ fault }) => fault ?? []);
  const dropped = [...groupBy(faults, (fault) => fault)]
    .sort(([, left], [, right]) => right.length - left.length)
    .map(([fault, { length }]) => `${FAULTS[fault].reason} (${length})`);
  return [
    `Wrote ${written} of ${counted(count, 'question')}.`,
    limit instanceof Problem ? `Then the model failed. ${limit.message}` : advice[limit],
    ...(dropped.length > 0 ? [`Reasons for dropping a draft: ${dropped.join('; ')}.`] : []),
  ].join(' ');
}
