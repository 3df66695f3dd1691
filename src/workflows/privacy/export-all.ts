import type { Readable } from 'node:stream';
import type { mongo } from 'mongoose';
import { eachInTurns } from '../../domain/turns.js';
import { database } from '../../plumbing/database.js';
import { Images } from '../../store/images.js';
import { imageFiles, zipOf, type ArchiveFile } from './archive.js';
import { tablesOf } from './export-tables.js';
import { HOLDINGS } from './holdings.js';
import { ownedBy, type Scope } from './selections.js';

const GUIDE = `An export from Itemwise. It names students and holds the keys to every quiz.

grades.csv     Each student's grade on each assignment, after regrades.
answers.csv    Each question shown in each attempt, the option chosen and the point earned.
practice.csv   Each answer in practice, and the share of the mark that it was told it had earned.
questions.csv  Each version of each question, an option a row. Regrades are in quizzes.jsonl.
images/        The images that questions show.
records/       Every stored record, a line of JSON each, without tokens and credentials:
`;

async function* linesOf(
  collection: string,
  filter: mongo.Document,
  omitted: string[],
): AsyncGenerator<string> {
  const projection = Object.fromEntries(['_id', ...omitted].map((field) => [field, 0]));
  const records = database().collection(collection).find(filter, { projection, batchSize: 100 });
  for await (const record of eachInTurns(records)) yield `${JSON.stringify(record)}\n`;
}

/** A zip of all that is stored of a course or an institution. */
export async function exportAll(scope: Scope): Promise<Readable> {
  const held = Object.entries(HOLDINGS).flatMap(([collection, holding]) => {
    const filter = ownedBy(scope, holding);
    return filter ? { ...holding, collection, filter } : [];
  });
  const guide = held.map(({ collection, label }) => `  ${collection}.jsonl: ${label}\n`);
  // Where a colleague has their e-mail sent is not the course's to know.
  const personal = scope.courseId === undefined ? [] : ['digestTo'];
  const { institutionId, courseId } = scope;
  const images = await Images.distinct('name', {
    institutionId,
    ...(courseId && { courseIds: courseId }),
  });
  return zipOf([
    ['README.txt', () => [GUIDE, ...guide]],
    ...tablesOf(scope),
    ...held.map(({ collection, filter, omitted = [] }): ArchiveFile => [
      `records/${collection}.jsonl`,
      () => linesOf(collection, filter, [...omitted, ...personal]),
    ]),
    ...imageFiles(institutionId, images),
  ]);
}
