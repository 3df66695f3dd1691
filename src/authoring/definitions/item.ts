// Turns one definition into a question.
import type { DraftItem } from '../../domain/item.js';
import { terms } from '../../materials/words.js';
import { flawsOf } from '../flaws/find-flaws.js';
import { echoedWords } from './clues.js';
import { inWords, isName, type Distractor } from './distractors.js';
import { capitalised } from './grammar.js';
import { GAP } from './patterns.js';
import type { Candidate } from './strength.js';
import { isPlural } from './terms.js';

export const OPTION_COUNT = 4;

function stemOf({ clue, definition }: Candidate, key: string): string {
  const { setting, pattern } = definition;
  const opened = (text: string): string => (setting ? `${setting}, ${text}` : capitalised(text));
  if (clue.includes(GAP)) return `${opened(clue.replace(/^a\(n\)/, setting ? '$&' : 'A(n)'))}.`;
  const phrase = clue.replace(/^(?:An?|The|Any|How|When)\b/, (word) => word.toLowerCase());
  if (pattern === 'entry' && !/^(?:an?|the|any) /.test(phrase))
    return opened(`which term matches the definition “${phrase}”?`);
  return opened(
    isName(key) ? `which of these names ${phrase}?` : `which term refers to ${phrase}?`,
  );
}

/** The item, unless its options would point to the key. */
export function itemFrom(
  candidate: Candidate,
  key: string,
  distractors: Distractor[],
  answer: number,
): DraftItem | null {
  const wrong = distractors.map(({ text }) => text);
  const echoes = terms(echoedWords(key, candidate.clue).join(' '));
  const hidden = echoes.every((word) => wrong.some((text) => terms(text).includes(word)));
  if (
    wrong.length < OPTION_COUNT - 1 ||
    !hidden ||
    wrong.every((text) => isPlural(text) !== isPlural(key))
  )
    return null;
  const item: DraftItem = {
    stem: stemOf(candidate, key),
    options: wrong.toSpliced(answer, 0, key),
    answer,
    explanation: inWords(candidate, key),
    rationales: distractors.map(({ rationale }) => rationale).toSpliced(answer, 0, ''),
    concept: key,
    source: candidate.definition.statement.source,
    author: { kind: 'definitions' },
    verdicts: [],
    judgedDifficulty: null,
  };
  return flawsOf(item).length === 0 ? item : null;
}
