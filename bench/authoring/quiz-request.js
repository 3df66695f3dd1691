import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { extractPath } from '#itemwise/materials/extract';

/** The default request for a quiz on a folder; null, with a note, when the folder is absent. */
export async function quizRequest(folder, count) {
  if (!existsSync(folder)) {
    console.log(`skip  needs ${folder}, or --course with a folder of your own`);
    return null;
  }
  return {
    courseTitle: basename(folder),
    documents: (await extractPath(folder)).documents,
    count,
    seed: 1,
    topics: [],
    difficulty: 'hardest',
    language: '',
    instructions: '',
    existing: [],
    rejected: [],
  };
}
