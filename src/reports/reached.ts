import type { Responses } from '../psychometrics/fit.js';
import { BLANK } from '../psychometrics/sheet.js';
import { speedOf } from '../psychometrics/speed.js';
import { sheetsOf, type Answers } from './answers.js';

/** What the model is fitted to. Where time ran out, a question not reached is missing, not wrong. */
export function reachedResponses(answers: Answers): Responses {
  const { studentCount, itemCount, student, item, correct, credit, quiz, quizIds, blank } = answers;
  if (!blank?.includes(BLANK.unreached)) return answers;
  const speeded = new Set(sheetsOf(answers).flatMap((sheet) => (speedOf(sheet) ? sheet.quiz : [])));
  const stays = (_: number, at: number): boolean =>
    blank[at] !== BLANK.unreached || !speeded.has(quizIds[quiz[at]!]!);
  return {
    studentCount,
    itemCount,
    student: student.filter(stays),
    item: item.filter(stays),
    correct: correct.filter(stays),
    ...(credit && { credit: credit.filter(stays) }),
  };
}
