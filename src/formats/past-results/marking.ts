import { MOST_OPTIONS } from './by-key.js';
import { isStrayMark, optionId } from './cells.js';
import { givenTo, timesOf, type Answer, type Question } from './results.js';

/** Marks that were scaled and then rounded can miss the full figure by this share of it. */
const ROUNDING = 0.001;

export const isRight = ({ state, marks, question }: Answer): boolean =>
  state === 'given' && marks >= question.points * (1 - ROUNDING);

/** The share of full marks, from 0 to 1. */
export const creditOf = (answer: Answer): number =>
  isRight(answer) ? 1 : Math.max(0, answer.marks / answer.question.points);

export const nameOf = ({ id, number }: Pick<Question, 'id' | 'number'>): string =>
  number ? `Q${number}` : id;

/** Why a question has no marks to analyse. */
export function faultOf(question: Question): string | undefined {
  const given = givenTo(question);
  const times = timesOf(given);
  const ungraded = [...question.answers.values()].some(({ state }) => state === 'ungraded');
  // Canvas gives an essay no points until it is graded.
  const allDiffer = times >= 5 && given.every((one) => one.choice && one.times === 1);
  if (question.points <= 0) return 'it carries no marks';
  const isUnmarked = question.key === undefined && given.every(({ marks }) => marks === 0);
  if (isUnmarked && (ungraded || allDiffer)) return 'its answers are not graded yet';
  return undefined;
}

export interface Options {
  /** The file's spelling of each option's id. Empty where only right and wrong are known. */
  options: Map<string, string>;
  /** An option's id. */
  key: string;
}

/** A question has options if each answer names one, and each option is always marked alike. */
export function optionsOf(question: Question): Options {
  const given = givenTo(question);
  const options = new Map<string, string>();
  const marks = new Map<string, boolean>();
  let consistent = true;
  for (const answer of given) {
    const { choice, spelling = choice } = answer;
    // The least spelling wins, so that the order of rows does not choose it.
    if (spelling <= (options.get(choice) ?? spelling)) options.set(choice, spelling);
    consistent &&= choice !== '' && (marks.get(choice) ?? isRight(answer)) === isRight(answer);
    marks.set(choice, isRight(answer));
  }
  let key = [...marks].flatMap(([choice, right]) => (right ? choice : [])).sort()[0];
  if (key === undefined && question.key !== undefined && !options.has(optionId(question.key))) {
    options.set((key = optionId(question.key)), question.key);
  }
  // Where the file has the question's words, "AB" may be a blood group.
  for (const id of question.stem ? [] : options.keys()) {
    if (!marks.get(id) && isStrayMark(id, key ?? '')) options.delete(id);
  }
  if (key === undefined || !consistent || options.size > MOST_OPTIONS + 1) {
    return { options: new Map(), key: '' };
  }
  return { options, key };
}
