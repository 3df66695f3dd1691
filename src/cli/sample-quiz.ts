import { readFile } from 'node:fs/promises';
import { draftOf, type BankItem } from '../domain/bank.js';
import type { Item } from '../domain/item.js';
import { kindOf } from '../domain/kinds/index.js';
import { sampleLayout } from '../domain/question.js';
import { readBank } from '../formats/banks/read.js';
import { findVersion } from '../store/items.js';
import type { InCourse } from '../store/model.js';
import { firstVersion } from '../workflows/questions/versions.js';
import { createQuiz } from '../workflows/quizzes/drafts.js';
import { addItems } from '../workflows/quizzes/entries.js';

/** The questions of a bank in `samples/`, each beside its line of the file. */
export async function readSample(path: string): Promise<{ given: BankItem; item: Item }[]> {
  const file = new URL(`../../samples/${path}`, import.meta.url);
  const { bank } = await readBank(path, await readFile(file));
  return bank.items.map((given) => ({
    given,
    item: firstVersion(draftOf(given, { kind: 'built-in' }), []),
  }));
}

/** Gives the sample course a draft with every kind of question, unless it has ever had questions. */
export async function addSampleQuiz(scope: InCourse): Promise<void> {
  if (await findVersion(scope)) return;
  const items = (await readSample('plate-tectonics-quiz.jsonl')).map(({ item }) => item);
  const quiz = await createQuiz(scope, 'Plate tectonics: every kind of question');
  // What needs marking by hand waits for approval, or it would hold up the whole class's grades.
  const marksItself = (item: Item): boolean =>
    kindOf(item).rightAnswer(item.key, sampleLayout(item)) !== null;
  await addItems(quiz, items.filter(marksItself), true);
  await addItems(
    quiz,
    items.filter((item) => !marksItself(item)),
    false,
  );
}
