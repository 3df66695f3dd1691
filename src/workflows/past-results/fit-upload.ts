// Runs on a worker thread: it takes and gives plain data, and touches no database.
import { deserialize } from 'node:v8';
import { fitModelSync } from '../../psychometrics/sampler/fit-model.js';
import { SEED } from '../calibration/fit-courses.js';
import { reachedResponses } from '../../reports/reached.js';
import { analyseFile, type FileReport } from './analyse-file.js';
import type { FileAnswers } from './read-file.js';

export default function fitUpload(packed: string): FileReport {
  const file = deserialize(Buffer.from(packed, 'base64')) as FileAnswers;
  return analyseFile(file, fitModelSync(reachedResponses(file.answers), { seed: SEED }), {
    seed: SEED,
  });
}
