import { FileFault, RowFault } from '../tables/grid.js';
import { BLANK, isAbsent, isStrayMark, optionId } from './cells.js';
import { givenTo, NOT_SHOWN, type Answer, type Question } from './results.js';
import { firstFew, type Remarks } from './remarks.js';
import type { AnswerKey } from './key.js';

export const MOST_OPTIONS = 26;

/** Gives each question its key and labels. Returns those that the key file lacks. */
export function applyKey(questions: Question[], key: AnswerKey): Question[] {
  const found = key.of(questions.map(({ id }) => id));
  if (questions.length > 1 && !found.some(Boolean)) {
    throw new FileFault(
      `has items such as "${questions[0]!.id}", but ${key.name} names none of them. Use the same names in both.`,
    );
  }
  return questions.filter((question, at) => {
    const keyed = found[at];
    if (!keyed) return true;
    if (optionId(question.key ?? keyed.key) !== optionId(keyed.key)) {
      throw new FileFault(
        `has the key "${question.key}" for "${question.id}", but ${key.name} has "${keyed.key}". Give one key.`,
      );
    }
    question.key = keyed.key;
    question.concept ??= keyed.concept;
    question.group ??= keyed.group;
    return false;
  });
}

/** Tells a question's choices from its blanks and absences. */
export function readChoiceCells({ answers, key }: Question): void {
  for (const [cell, answer] of answers) {
    if (isAbsent(cell, key)) Object.assign(answer, NOT_SHOWN);
    else if (cell === key || (cell !== '' && !BLANK.test(cell))) {
      Object.assign(answer, { state: 'given', choice: optionId(cell) });
    }
  }
}

/** Marks the choices of questions that have a key. */
export function markByKey(questions: Question[], remarks: Remarks): void {
  for (const question of questions) {
    const given = givenTo(question);
    const keyed = keyAmong(given, question.key!);
    for (const answer of given) answer.marks = answer.choice === keyed ? question.points : 0;
    const options = given.filter(({ choice }) => !isStrayMark(choice, keyed));
    checkChoices(question, options, keyed);
  }
  checkNotMarks(questions);
  checkKeysChosen(questions, remarks);
}

/** The choice that a key means: the same, or else the only one that differs just in case. */
function keyAmong(given: Answer[], key: string): string {
  const choices = new Set(given.map(({ choice }) => choice));
  const same = [key, optionId(key)].find((spelling) => choices.has(spelling));
  const loosely = (id: string): string => optionId(id).toLowerCase();
  const alike = [...choices].filter((choice) => loosely(choice) === loosely(key));
  return same ?? (alike.length === 1 ? alike[0]! : optionId(key));
}

function checkChoices({ id, key }: Question, given: Answer[], keyed: string): void {
  const choices = new Map(given.toReversed().map((answer) => [answer.choice, answer]));
  if (choices.size > MOST_OPTIONS) {
    throw new RowFault(
      `item "${id}" has more than ${MOST_OPTIONS} different choices. For free answers, give marks and no key.`,
      given[MOST_OPTIONS]!.rowNumber,
    );
  }
  const lettered = choices.size > 1 && [...choices.keys()].every(({ length }) => length === 1);
  if (lettered && keyed.length > 1 && !/^\d+$/.test(keyed)) {
    throw new FileFault(
      `has single letters or digits for "${id}", but its key is "${key}". Give one of them as the key.`,
    );
  }
}

/** Marks taken for choices would make the results noise. */
function checkNotMarks(questions: Question[]): void {
  const chosen = new Set(questions.flatMap(givenTo).map(({ choice }) => choice));
  const isMark = (id: string): boolean => id === '0' || id === '1';
  const keys = questions.map(({ key }) => optionId(key!));
  if (chosen.has('0') && [...chosen].every(isMark) && !keys.every(isMark)) {
    throw new FileFault('holds marks of 1 and 0, not choices. Leave out the key.');
  }
}

/** A key that names options in another way than the answers do would mark everyone wrong. */
function checkKeysChosen(questions: Question[], remarks: Remarks): void {
  const answered = questions.filter((question) => givenTo(question).length > 0);
  const unchosen = answered.filter(
    (question) => question.points > 0 && givenTo(question).every(({ marks }) => marks === 0),
  );
  const [first] = unchosen;
  if (!first) return;
  if (unchosen.length > answered.length / 2) {
    const { choice, spelling = choice, rowNumber } = givenTo(first)[0]!;
    throw new RowFault(
      `it has "${spelling.slice(0, 40)}" for "${first.id}", whose key is "${first.key}", and on most questions nobody chose the key. Name the options in the same way in both.`,
      rowNumber,
    );
  }
  remarks.rules.push(
    `Nobody chose the key of ${firstFew(unchosen.map(({ id }) => id))}, so every answer there is wrong. See that the key is spelled as the answers are.`,
  );
}
