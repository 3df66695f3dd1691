// Moodle's responses report has no marks. It sums up a question as "stem: option; option", in the
// order that the attempt showed.
import { FileFault } from '../tables/grid.js';
import { applyKey, markByKey } from './by-key.js';
import { DASH, isWordMark, numberIn } from './cells.js';
import { firstFew } from './remarks.js';
import type { Question, ResultTable } from './results.js';

const TYPED =
  'Moodle may accept answers other than the one it shows; the grades report has the marks';

/** The same for every order of the options, though stems and options may hold ":" and ";". */
export const unshuffled = (text: string): string =>
  (text.match(/[^\s:;]+/g) ?? []).toSorted().join(' ');

const partsOf = (text: string): string[] => text.split('; ').map((part) => part.trim());

/** The same for every order of the options that a student ticked. */
export const choiceOf = (response: string): string => partsOf(response).sort().join('; ');

/** What the summaries of one question share, up to the colon before its options. */
function stemOf(texts: string[]): string {
  const [first, last] = [texts.sort()[0]!, texts.at(-1)!];
  let shared = 0;
  while (shared < first.length && first[shared] === last[shared]) shared++;
  const colon = first.lastIndexOf(': ', shared - 1);
  const hasOptions = colon > 0 && first.includes('; ', colon);
  return (hasOptions ? first.slice(0, colon) : first).replace(/\s+/g, ' ').trim();
}

/** `grades` are each attempt's, as shares of the most. They are NaN until essays are graded. */
export function markResponses(file: ResultTable, grades: number[], hasKeys: boolean): void {
  const { key } = file;
  const all = [...file.questions.values()];
  if (key && hasKeys) throw new FileFault('has its right answers already. Leave out the key.');
  for (const question of all) question.stem = stemOf([...question.shown!.texts]);
  if (hasKeys) checkRightAnswers(file);
  else if (key) {
    for (const question of applyKey(all, key)) question.leftOut = `not in ${key.name}`;
    const keyed = all.filter(({ leftOut }) => !leftOut);
    for (const question of keyed) question.key = choiceOf(question.key!);
    markByKey(keyed, file.remarks);
  } else {
    throw new FileFault(
      'holds what students answered, but not which answers are right. In Moodle, tick "Right answer" and "Question text" and download it again, or give a key file. Essays have no right answer: for those, use the grades report.',
    );
  }
  checkAgainstGrades(file, grades);
}

function checkRightAnswers({ questions, remarks }: ResultTable): void {
  const varied: string[] = [];
  for (const question of questions.values()) {
    const keys = [...question.shown!.keys].sort();
    if (keys.some((key) => key === '' || DASH.test(key))) {
      question.leftOut = 'no right answer is given, as for an essay';
    } else if (new Set(keys.map(choiceOf)).size === 1) question.key = keys[0];
    else {
      varied.push(question.id);
      for (const answer of question.answers.values()) answer.choice = '';
    }
  }
  if (varied.length === 0) return;
  remarks.rules.push(
    `The right answer to ${firstFew(varied)} varies, so students got different questions there. Each place was counted as one question. Tick "Question text" in Moodle to tell them apart.`,
  );
}

/** Whether the right answer is one of the options shown, and so no other spelling of it counts. */
function isChosenFromList(text: string, right: string): boolean {
  const options = text.slice(text.indexOf(': ') + 1 || text.length);
  if (right.length > 3 && isWordMark(right)) return true;
  return partsOf(right).every((part) => options.includes(part));
}

/** Whether an answer differs from the right one only in case, or by under 1%, as typed ones do. */
function hasNearMiss({ answers, key }: Question): boolean {
  return [...answers.keys()].some((cells) => {
    const [response = '', shown] = cells.split('\0');
    const right = shown || (key ?? '');
    if (response === right || /^\d+$/.test(response + right)) return false;
    const ratio = (numberIn(response) ?? NaN) / (numberIn(right) ?? NaN);
    return response.toLowerCase() === right.toLowerCase() || Math.abs(ratio - 1) < 0.01;
  });
}

/** A typed answer is judged here only if Moodle's grades agree. */
function checkAgainstGrades({ questions, attempts, remarks }: ResultTable, grades: number[]): void {
  const agree = attempts.every(({ answers }, at) => {
    const share = answers.filter(({ marks }) => marks > 0).length / answers.length;
    return Math.abs(share - grades[at]!) < 0.1 / answers.length;
  });
  if (agree) return;
  const atFullGrade = attempts.filter((_, at) => grades[at] === 1).flatMap((one) => one.answers);
  for (const { state, marks, question } of atFullGrade) {
    if (state === 'given' && marks === 0) question.leftOut ??= TYPED;
  }
  let unsure = false;
  for (const question of questions.values()) {
    const [text] = question.shown!.texts;
    if (question.leftOut) continue;
    unsure ||= !text;
    if (text ? !isChosenFromList(text, question.key!) : hasNearMiss(question))
      question.leftOut = TYPED;
  }
  if (!unsure) return;
  remarks.rules.push(
    'An answer was counted right only if it is the same as the right answer. If the quiz has short-answer or numerical questions, Moodle may have accepted others: tick "Question text" so that they are left out, or use the grades report.',
  );
}
