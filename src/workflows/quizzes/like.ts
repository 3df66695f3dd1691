// New quizzes that take after earlier ones.
import { randomInt } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { DateTime } from 'luxon';
import { Problem } from '../../domain/problem.js';
import type { QuizSettings } from '../../domain/quiz.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { faultsFound } from '../../store/item-reviews.js';
import { asNextVersionIn, insertItems, loadItems } from '../../store/items.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { createQuiz } from './drafts.js';

export type Dates = Pick<QuizSettings, 'opensAt' | 'closesAt'>;

/** The quiz whose settings a new one is offered: the last published, exams by blueprint aside. */
export const lastPublished = (quizzes: StoredQuiz[]): StoredQuiz | undefined =>
  quizzes
    .filter((quiz) => quiz.publishedAt && !quiz.isPretest && !quiz.formOf && !quiz.blueprint)
    .sort((one, other) => +other.publishedAt! - +one.publishedAt!)[0];

/** Without the dates. Students know the old access code, so there is a new one in its place. */
export const settingsLike = (settings: QuizSettings): QuizSettings => ({
  ...settings,
  opensAt: null,
  closesAt: null,
  accessCode: settings.accessCode && String(randomInt(100_000, 1_000_000)),
});

/** At the same times by the clock, whatever summer time does. */
export function weeksLater({ opensAt, closesAt }: Dates, weeks: number, zone: string): Dates {
  const moved = (date: Date | null): Date | null =>
    date && DateTime.fromJSDate(date, { zone }).plus({ weeks }).toJSDate();
  return { opensAt: moved(opensAt), closesAt: moved(closesAt) };
}

/** A week later, or as many weeks as it takes for the closing time to be still to come. */
export function nextDates(dates: Dates, zone: string, now = new Date()): Dates {
  const past = DateTime.fromJSDate(now, { zone }).diff(
    DateTime.fromJSDate(dates.closesAt ?? now, { zone }),
    'weeks',
  );
  return weeksLater(dates, Math.max(1, Math.floor(past.weeks) + 1), zone);
}

/** A draft with the same questions, corrected keys, sections and settings, but for the dates. */
export async function duplicateQuiz(source: StoredQuiz, title: string): Promise<StoredQuiz> {
  if (source.isPretest) throw new Problem('conflict', "A pre-test's questions cannot be reused.");
  const [items, faults] = await Promise.all([
    loadItems(source, source.entries),
    faultsFound(source.institutionId),
  ]);
  const entries = [];
  for (const [at, held] of items.entries()) {
    const entry = source.entries[at]!;
    const item = corrected(held, source.regrades);
    let { version } = entry;
    if (!isDeepStrictEqual(item.key, held.key)) {
      const rekeyed = await asNextVersionIn(source, item);
      await insertItems(source, [rekeyed]);
      version = rekeyed.version;
    }
    // A question that had to be credited or dropped needs another look before it is used again.
    const isSound = !faults.include(item) && ruleFor(item, source.regrades).kind === 'rekey';
    entries.push({ ...entry, version, approved: entry.approved && isSound });
  }
  const { sections, blueprint, settings } = source;
  return createQuiz(source, title, {
    sections,
    entries,
    blueprint,
    settings: settingsLike(settings),
  });
}
