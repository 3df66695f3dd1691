import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { replaceImages } from '../../domain/images.js';
import { absoluteTerms, convergentKey, grammaticalCue, longestKey, stemWordInKey } from './cues.js';
import type { Flaw, Rule } from './flaw.js';
import { linkedImage, missingAltText } from './images.js';
import { unbalancedKeys } from './key-positions.js';
import { QuestionSet } from './question-set.js';
import { duplicateOptions } from './repeats.js';
import {
  allOfTheAbove,
  courseLogistics,
  noneOfTheAbove,
  optionsReferToEachOther,
  outsideReference,
  unmarkedNegation,
} from './wording.js';

export type { Flaw };

const RULES: Record<string, Rule> = {
  'longest-option-is-key': longestKey,
  'stem-word-in-key': stemWordInKey,
  'convergent-key': convergentKey,
  'absolute-terms': absoluteTerms,
  'grammatical-cue': grammaticalCue,
  'all-of-the-above': allOfTheAbove,
  'none-of-the-above': noneOfTheAbove,
  'options-refer-to-each-other': optionsReferToEachOther,
  'unmarked-negation': unmarkedNegation,
  'duplicate-options': duplicateOptions,
  'course-logistics': courseLogistics,
  'outside-reference': outsideReference,
  'missing-alt-text': missingAltText,
  'linked-image': linkedImage,
};

/** The other rules weigh the words on show, of which an image's name and description are no part. */
const READ_IMAGES = new Set([duplicateOptions, missingAltText]);
const wordsOnShow = (text: string): string => replaceImages(text, () => '\uFFFC');

/** The flaws that one question has on its own. */
export function flawsOf(question: ChoiceQuestion): Flaw[] {
  const worded = {
    ...question,
    stem: wordsOnShow(question.stem),
    options: question.options.map(wordsOnShow),
  };
  return Object.entries(RULES).flatMap(([rule, check]) => {
    const message = check(READ_IMAGES.has(check) ? question : worded);
    return message === null ? [] : [{ rule, message }];
  });
}

/** Each question's flaws, with those that show only beside the others in its quiz or bank. */
export function findFlaws(questions: readonly ChoiceQuestion[]): Flaw[][] {
  const crowded = unbalancedKeys(questions);
  const earlier = new QuestionSet<ChoiceQuestion>();
  const numbers = new Map<ChoiceQuestion, number>();
  return questions.map((question, position) => {
    const flaws = flawsOf(question);
    const repeated = earlier.findRepeat(question);
    if (repeated) {
      flaws.push({
        rule: 'duplicate-item',
        message: `This asks nearly the same as question ${numbers.get(repeated)}. Remove one, or have it test something else.`,
      });
    } else {
      earlier.add(question);
      numbers.set(question, position + 1);
    }
    const imbalance = crowded.get(question);
    if (imbalance) flaws.push({ rule: 'unbalanced-key-positions', message: imbalance });
    return flaws;
  });
}
