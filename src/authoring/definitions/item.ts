// Turns definitions into a question of each kind that this writer knows.
import { fromChoice } from '../../domain/choice-question.js';
import { newPartId, type Question } from '../../domain/question.js';
import { terms, words } from '../../materials/words.js';
import { flawsOf } from '../flaws/find-flaws.js';
import { detailOf, echoedWords } from './clues.js';
import type { Course } from './course.js';
import { distractorsFor, type Choice, type Distractor } from './distractors.js';
import { capitalised } from './grammar.js';
import { ENGLISH, type Language } from './languages.js';
import { inWords, isAskable, termOf, type Askable, type Option } from './options.js';
import { GAP } from './patterns.js';
import { isRival, saysTheSame } from './rivals.js';
import { wordingOf } from './statements.js';
import { isPlural, isTerm } from './terms.js';

export interface Made {
  question: Question;
  /** The terms that it asks for. */
  asked: Askable[];
  offered: Distractor[];
}

export interface Making {
  course: Course;
  preference: Choice['preference'];
  /** Whether the course has asked for a term already. */
  isUsed: (option: Option) => boolean;
}

/** Null if the definition will not make a sound one. */
type Maker = (term: Askable, making: Making) => Made | null;

const WRONG_OPTIONS = 3;
/** Unless two wrong options are this near, the key can be found by its subject alone. */
const MIN_NEAREST = 2.1;
const PAIRS = { fewest: 3, most: 4 };
/** With no options to choose among, a definition must say enough to leave one term. */
const TYPED = { leastDetail: 4, mostWords: 3, leastMentions: 3 };

function stemOf({ clue, definition: { setting, pattern } }: Askable, language: Language): string {
  const opened = (text: string): string => (setting ? `${setting}, ${text}` : capitalised(text));
  if (clue.includes(GAP)) return `${opened(clue)}.`;
  const phrase = clue.replace(/^(?:An?|The|Any)(?= )/, (word) => word.toLowerCase());
  return language !== ENGLISH || (pattern === 'entry' && !/^(?:an?|the|any) /.test(phrase))
    ? language.question.replace('…', () => capitalised(clue))
    : opened(`which term refers to ${phrase}?`);
}

function wrongOptionsFor(term: Askable, { course, preference }: Making): Generator<Distractor> {
  const { profile: key, clue, definition } = term;
  const keyText = termOf(term, course.lexicon);
  return distractorsFor(
    { key, keyText, clue, path: definition.statement.source.path, preference },
    course,
  );
}

const plainQuestion = (
  stem: string,
  explanation: string,
): Omit<Question, 'kind' | 'body' | 'key'> => ({
  stimulus: null,
  stem,
  feedback: { explanation, rationales: {} },
  points: 1,
  keepOrder: false,
});

const single: Maker = (term, making) => {
  const { lexicon, language } = making.course;
  const keyText = termOf(term, lexicon);
  const offered: Distractor[] = [];
  for (const one of wrongOptionsFor(term, making)) if (offered.push(one) === WRONG_OPTIONS) break;
  const wrong = offered.map(({ text }) => text);
  const echoes = terms(echoedWords(keyText, term.clue).join(' '));
  const standsOut =
    echoes.some((word) => !wrong.some((text) => terms(text).includes(word))) ||
    wrong.every((text) => isPlural(text) !== isPlural(keyText));
  const tempts = offered.filter(({ nearness }) => nearness >= MIN_NEAREST).length >= 2;
  if (wrong.length < WRONG_OPTIONS || standsOut || !tempts) return null;
  const choice = {
    stem: stemOf(term, language),
    // One case for all, so that a name does not stand out among common nouns.
    options: [keyText, ...wrong].map(capitalised),
    answer: 0,
    explanation: inWords(term, lexicon),
    rationales: ['', ...offered.map(({ rationale }) => rationale)],
  };
  return flawsOf(choice).length === 0
    ? { question: fromChoice(choice), asked: [term], offered }
    : null;
};

/** Most terms have synonyms that no file lists, so the stem gives the term's initials. */
const text: Maker = (term, { course: { lexicon, language, options } }) => {
  const { concept, clue, profile, definition } = term;
  const keyText = termOf(term, lexicon);
  const isTaught =
    definition.statement.inGlossary ||
    lexicon.mentions(concept.wording).length >= TYPED.leastMentions;
  if (
    !isTaught ||
    detailOf(clue) < TYPED.leastDetail ||
    words(keyText).length > TYPED.mostWords ||
    echoedWords(keyText, clue).length > 1 ||
    options.some((other) => other !== term && saysTheSame(profile, other.profile))
  )
    return null;
  const names = [
    keyText,
    ...[false, true].map((plural) => lexicon.spelling(concept, plural)),
    ...definition.aliases.filter((alias) => isTerm(alias, true)),
  ].flatMap((name) => [name, name.replaceAll('-', ' ')]);
  const distinct = new Map(names.map((name) => [name.toLowerCase(), name]));
  const initials = keyText.replace(/(\p{L})[^\s-]*/gu, '$1…');
  const question: Question<'text'> = {
    ...plainQuestion(
      `${stemOf(term, language)} ${language.hint}: ${initials}`,
      inWords(term, lexicon),
    ),
    kind: 'text',
    body: {},
    key: {
      answers: [...distinct.values()].map((name) => ({ text: name, credit: 1 })),
      exact: false,
    },
  };
  return { question, asked: [term], offered: [] };
};

/** Terms of one file, none of which fits another's definition. One spare term stops the last pair being free. */
const matching: Maker = (term, making) => {
  const { lexicon, language } = making.course;
  const fileOf = ({ definition }: Option): string => definition.statement.source.path;
  const canPair = (one: Option): one is Askable =>
    isAskable(one) &&
    !making.isUsed(one) &&
    fileOf(one) === fileOf(term) &&
    !one.clue.includes(GAP) &&
    echoedWords(one.concept.name, one.clue).length === 0;
  const fits = (other: Option, { profile, clue }: Askable): boolean =>
    wordingOf(clue).includes(other.concept.wording) ||
    isRival(other.profile, profile, clue, lexicon);
  if (!canPair(term)) return null;
  const asked = [term];
  const near = [...wrongOptionsFor(term, making)].filter(({ nearness }) => nearness >= MIN_NEAREST);
  for (const { option } of near) {
    if (
      asked.length < PAIRS.most &&
      canPair(option) &&
      asked.every((one) => !fits(option, one) && !fits(one, option))
    )
      asked.push(option);
  }
  if (asked.length < PAIRS.fewest) return null;
  const offered = near
    .filter(({ option }) => asked.every((one) => one !== option && !fits(option, one)))
    .slice(0, 1);
  const part = (shown: string): { id: string; text: string } => ({
    id: newPartId(),
    text: capitalised(shown),
  });
  const prompts = asked.map(({ clue }) => part(clue));
  const options = [...asked, ...offered.map(({ option }) => option)].map((one) =>
    part(termOf(one, lexicon)),
  );
  const question: Question<'matching'> = {
    ...plainQuestion(language.matching, asked.map((one) => inWords(one, lexicon)).join('\n\n')),
    kind: 'matching',
    body: { prompts, options },
    key: { pairs: Object.fromEntries(prompts.map(({ id }, at) => [id, [options[at]!.id]])) },
  };
  return { question, asked, offered };
};

export const MAKERS = { single, matching, text };
