// Options that depend on where they stand, and a shuffle that respects them.
import type { Unkeyed } from './choice-question.js';
import { shuffled, type Random } from './random.js';

const OTHER_OPTIONS = String.raw`(?:of )?(?:(?:the )?(?:above|below|preceding|foregoing)|these|them|the (?:others?|previous|listed)(?= |$)|the (?=answers|options|choices))\s?(?:answers?|options?|choices?|statements?)?(?: above)?(?: (?:is|are) (?:correct|true|false|incorrect))?`;
const ALL_OF_THE_ABOVE = new RegExp(
  `^(?:all|any|both|each) ${OTHER_OPTIONS}$|^(?:all|any) of the above\\b|^all (?:answers |options )?are (?:correct|true)$`,
  'i',
);
const NONE_OF_THE_ABOVE = new RegExp(
  `^(?:none|neither) ${OTHER_OPTIONS}$|^none of the above\\b`,
  'i',
);

const bare = (option: string): string => option.replace(/[*_.!]/g, '').trim();

export const isAllOfTheAbove = (option: string): boolean => ALL_OF_THE_ABOVE.test(bare(option));
export const isNoneOfTheAbove = (option: string): boolean => NONE_OF_THE_ABOVE.test(bare(option));

const NAMES_AN_OPTION =
  /\b(?:[Oo]ptions?|[Aa]nswers?|[Cc]hoices?) \(?(?:[A-E]|[b-e]|a(?=\)| and| or|,))\b(?!-)/;
const LIST_OF_LETTERS =
  /^(?:both |either |neither |only )?\(?[a-e]\)?(?:(?:,? (?:and|or|nor|&|but not)|,) \(?[a-e]\)?)+(?: only| above| (?:is|are) (?:both )?(?:correct|true|false))?$/i;

/** Letters can be the subject itself: blood groups, labelled cases, variables. */
function lettersAreContent({ stem, options }: Unkeyed): boolean {
  return (
    (/\S \(?A\b/.test(stem) && /\bB\b/.test(stem)) ||
    options.some((option) => /^[a-z]{1,2}(?: only)?$/i.test(bare(option))) ||
    options.every((option) => LIST_OF_LETTERS.test(bare(option)))
  );
}

/** True of an option such as "both A and B". */
export function listsOtherOptions(question: Unkeyed, position: number): boolean {
  return (
    LIST_OF_LETTERS.test(bare(question.options[position] ?? '')) && !lettersAreContent(question)
  );
}

export function namesOtherOptions(question: Unkeyed, position: number): boolean {
  return (
    listsOtherOptions(question, position) ||
    (NAMES_AN_OPTION.test(question.options[position] ?? '') && !lettersAreContent(question))
  );
}

/** Whether students need the options' letters, and so their order, to make sense of one. */
export function needsLetters(question: Unkeyed): boolean {
  return question.options.some((_, position) => namesOtherOptions(question, position));
}

const TRUTH_VALUE =
  /^(?:true|false|verdadero|verdadeiro|falso|vrai|faux|wahr|falsch|vero|waar|onwaar)$/i;

/** "Above" in an option that is not a whole "all of the above", and in six other languages. */
const LOOKS_BACK =
  /\b(?:(?:of|than) the above|above (?:answers|options|choices|statements)|[dl]?as anteriores|(?:respuestas|opciones|respostas|alternativas) anteriores|ci-dessus|ces réponses|(?:réponses|propositions) précédentes|(?:oben|zuvor) ?genannten|(?:le|delle|risposte) precedenti|bovenstaande)\b/i;

const keepsItsPlace = (option: string): boolean =>
  isAllOfTheAbove(option) || isNoneOfTheAbove(option) || LOOKS_BACK.test(option);

/** The options' positions in a new order. No option passes one that keeps its place. */
export function shuffledPositions(question: Unkeyed, random: Random): number[] {
  const { options } = question;
  const isTrueOrFalse =
    options.length === 2 && options.every((option) => TRUTH_VALUE.test(bare(option)));
  if (isTrueOrFalse || needsLetters(question)) return [...options.keys()];
  const runs: number[][] = [[]];
  for (const [position, option] of options.entries()) {
    if (keepsItsPlace(option)) runs.push([position], []);
    else runs.at(-1)!.push(position);
  }
  return runs.flatMap((run) => shuffled(run, random));
}
