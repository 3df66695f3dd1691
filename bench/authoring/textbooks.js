import { readFileSync } from 'node:fs';
import { extractFiles, extractPath } from '#itemwise/materials/extract';
import { quotable } from '#itemwise/materials/quotable';
import { sharedPath } from '../../tests/support/shared.js';
import { readBook } from './openstax.js';

export const sharedQuestions = (path) =>
  readFileSync(sharedPath(`questions/${path}`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** The reference biology textbook. Its odd chapters' questions are for tuning, its even ones' are not. */
export async function biology() {
  const { documents } = quotable(await extractPath(sharedPath('questions/biology/materials')));
  const questions = sharedQuestions('biology/questions.jsonl');
  const half = (remainder) => questions.filter(({ chapter }) => chapter % 2 === remainder);
  return { documents, questions, tuning: half(1), heldOut: half(0) };
}

export async function otherTextbook(clone) {
  const { files, questions } = readBook(clone);
  return { documents: quotable(await extractFiles(files)).documents, questions };
}
