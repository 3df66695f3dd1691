// Turns one definition into a question.
import type { ChoiceDraft } from '../../domain/choice-question.js';
import { terms } from '../../materials/words.js';
import { flawsOf } from '../flaws/find-flaws.js';
import { echoedWords } from './clues.js';
import type { Course } from './course.js';
import { distractorsFor, type Choice, type Distractor } from './distractors.js';
import { capitalised } from './grammar.js';
import { ENGLISH, type Language } from './languages.js';
import { inWords, profileOfCandidate, termOf } from './options.js';
import { GAP } from './patterns.js';
import type { Candidate } from './strength.js';
import { isName, isPlural } from './terms.js';

const DISTRACTOR_COUNT = 3;
/** Unless two wrong options are this near, the key can be found by its subject alone. */
const MIN_NEAREST = 2.1;

function stemOf({ clue, definition }: Candidate, key: string, language: Language): string {
  const { setting, pattern } = definition;
  const opened = (text: string): string => (setting ? `${setting}, ${text}` : capitalised(text));
  if (clue.includes(GAP)) return `${opened(clue)}.`;
  const phrase = clue.replace(/^(?:An?|The|Any)(?= )/, (word) => word.toLowerCase());
  if (language !== ENGLISH || (pattern === 'entry' && !/^(?:an?|the|any) /.test(phrase))) {
    return language.question.replace('…', () => capitalised(clue));
  }
  const verb =
    isName(key) && pattern === 'is-a' && / (is|are|was|were) /.exec(definition.statement.text)?.[1];
  return opened(
    verb ? `which of the following ${verb} ${phrase}?` : `which term refers to ${phrase}?`,
  );
}

/** The item, unless there are too few wrong options that hide the key. */
export function itemFrom(
  candidate: Candidate,
  course: Course,
  preference: Choice['preference'],
): { item: ChoiceDraft; distractors: Distractor[] } | null {
  const { clue, definition } = candidate;
  const { lexicon, language } = course;
  const keyText = termOf(candidate, lexicon);
  const key = profileOfCandidate(candidate, lexicon);
  const { path } = definition.statement.source;
  const distractors: Distractor[] = [];
  for (const distractor of distractorsFor({ key, keyText, clue, path, preference }, course)) {
    if (distractors.push(distractor) === DISTRACTOR_COUNT) break;
  }
  const wrong = distractors.map(({ text }) => text);
  const echoes = terms(echoedWords(keyText, clue).join(' '));
  const standsOut =
    echoes.some((word) => !wrong.some((text) => terms(text).includes(word))) ||
    wrong.every((text) => isPlural(text) !== isPlural(keyText));
  const tempts = distractors.filter(({ nearness }) => nearness >= MIN_NEAREST).length >= 2;
  if (wrong.length < DISTRACTOR_COUNT || standsOut || !tempts) return null;
  const item: ChoiceDraft = {
    stem: stemOf(candidate, keyText, language),
    // One case for all, so that a name does not stand out among common nouns.
    options: [keyText, ...wrong].map(capitalised),
    answer: 0,
    explanation: inWords(candidate, lexicon),
    rationales: ['', ...distractors.map(({ rationale }) => rationale)],
    concept: keyText,
    source: definition.statement.source,
    author: { kind: 'definitions' },
    verdicts: [],
    judgedDifficulty: null,
  };
  return flawsOf(item).length === 0 ? { item, distractors } : null;
}
