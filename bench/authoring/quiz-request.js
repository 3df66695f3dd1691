import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { extractPath } from '#itemwise/materials/extract';
import { requestFor } from '../../tests/authoring/model/fixtures.js';

/** The default request for a quiz on a folder; null, with a note, when the folder is absent. */
export async function quizRequest(folder, count) {
  if (!existsSync(folder)) {
    console.log(`skip  needs ${folder}, or --course with a folder of your own`);
    return null;
  }
  const { documents } = await extractPath(folder);
  return requestFor({ courseTitle: basename(folder), documents, count });
}
