import { readFileSync } from 'node:fs';
import { fitFile } from '#itemwise/workflows/past-results/fit-file';
import { readFileAnswers } from '#itemwise/workflows/past-results/read-file';

const tableAt = (path) => path && { name: path, bytes: readFileSync(path) };

/** What `itemwise analyze` works out for a file, in this process. */
export async function analysisOf(path, { key, shorten } = {}) {
  const files = { responses: tableAt(path), key: tableAt(key), superscore: false };
  return fitFile(await readFileAnswers(files), { seed: 1, shorten });
}
