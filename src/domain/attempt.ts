import type { ItemVersion, VersionRef } from './item.js';
import { shuffledPositions } from './option-order.js';
import type { QuizSettings } from './quiz.js';
import { shuffled, type Random } from './random.js';

/** A question as one attempt showed it. It repeats what scoring needs from the item version. */
export interface ShownItem extends VersionRef {
  wordingId: string;
  keyId: string;
  /** In the order shown. */
  optionIds: string[];
}

export interface Choice {
  itemId: string;
  optionId: string;
  /** When the student chose, in server milliseconds. An earlier choice never replaces a later. */
  chosenAt: number;
}

export interface Attempt {
  id: string;
  quizId: string;
  linkId: string;
  personId: string;
  /** From 1, for this person on this link. */
  number: number;
  shown: ShownItem[];
  /** The standing choice for each answered item, by item id. */
  choices: Record<string, Choice>;
  startedAt: Date;
  deadline: Date | null;
  submittedAt: Date | null;
  /** Set when an instructor reopens it. */
  firstSubmittedAt: Date | null;
}

/** Draws and orders the questions and options of a new attempt. */
export function dealItems(
  versions: ItemVersion[],
  { draw, shuffleQuestions, shuffleOptions }: QuizSettings,
  random: Random,
): ShownItem[] {
  const drawn = shuffled(versions, random).slice(0, draw ?? undefined);
  const ordered = shuffleQuestions ? drawn : versions.filter((version) => drawn.includes(version));
  return ordered.map(({ itemId, version, wordingId, keyId, stem, options }) => {
    const question = { stem, options: options.map(({ text }) => text) };
    const positions = shuffleOptions ? shuffledPositions(question, random) : [...options.keys()];
    const optionIds = positions.map((position) => options[position]!.id);
    return { itemId, version, wordingId, keyId, optionIds };
  });
}
