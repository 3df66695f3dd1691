import { counted } from '../../domain/wording.js';
import { MOST_OPTIONS } from './by-key.js';
import { optionId } from './cells.js';
import {
  givenTo,
  timesOf,
  type Answer,
  type ResultRow,
  type ResultTable,
  type Question,
} from './results.js';
import { firstFew, type Remarks } from './remarks.js';

/** Marks that were scaled and then rounded can miss the full figure by this share of it. */
const ROUNDING = 0.001;

export const isRight = ({ state, marks, question }: Answer): boolean =>
  state === 'given' && marks >= question.points * (1 - ROUNDING);

const isPartial = (answer: Answer): boolean => answer.marks > 0 && !isRight(answer);

export const nameOf = ({ id, number }: Pick<Question, 'id' | 'number'>): string =>
  number ? `Q${number}` : id;

/** Sets aside the questions that are not a matter of right and wrong. */
export function leaveOutQuestions({ questions, remarks }: ResultTable): void {
  for (const question of questions.values()) {
    question.leftOut ??= faultOf(question);
    if (question.leftOut) remarks.leaveOut('question', question.leftOut, nameOf(question));
  }
}

function faultOf(question: Question): string | undefined {
  const given = givenTo(question);
  const times = timesOf(given);
  const ungraded = [...question.answers.values()].some(({ state }) => state === 'ungraded');
  // Canvas gives an essay no points until it is graded.
  const allDiffer = times >= 5 && given.every((one) => one.choice && one.times === 1);
  if (question.points <= 0) return 'it carries no marks';
  if (
    (ungraded || allDiffer) &&
    question.key === undefined &&
    given.every(({ marks }) => marks === 0)
  ) {
    return 'its answers are not graded yet';
  }
  if (timesOf(given.filter(isPartial)) > times / 2) {
    return 'most answers earned part marks, so it is not a matter of right and wrong';
  }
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
  if (key === undefined || !consistent || options.size > MOST_OPTIONS + 1) {
    return { options: new Map(), key: '' };
  }
  return { options, key };
}

/** Says how the answers of the attempts that count were read, and keeps only the responses. */
export function keepResponses(attempts: ResultRow[], remarks: Remarks): void {
  const partly = new Set<Question>();
  let [omitted, partial] = [0, 0];
  for (const attempt of attempts) {
    attempt.answers = attempt.answers.filter((answer) => {
      const { state, question } = answer;
      if (question.leftOut) return false;
      if (state === 'ungraded') remarks.leaveOut('answer', 'not graded yet', nameOf(question));
      if (state === 'omitted') omitted++;
      if (isPartial(answer)) {
        partial++;
        partly.add(question);
      }
      return state === 'given' || state === 'omitted';
    });
  }
  if (omitted > 0) {
    remarks.rules.push(`Counted ${counted(omitted, 'blank answer')} as omitted, and so wrong.`);
  }
  if (partial > 0) {
    remarks.rules.push(
      `Only full marks count as right, so ${counted(partial, 'answer')} with part marks counted as wrong (${firstFew([...partly].map(nameOf).sort())}).`,
    );
  }
}
