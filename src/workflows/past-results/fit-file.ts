import type { Fit } from '../../psychometrics/fit.js';
import { fitModel } from '../../psychometrics/sampler/fit-model.js';
import type { Answers } from '../../reports/answers.js';
import { reachedResponses } from '../../reports/reached.js';
import { analyseFile, type FileReport } from './analyse-file.js';
import type { FileAnswers, Taker } from './read-file.js';

/** A file's report, with the fit behind it and whose each ability is. */
export interface FileAnalysis extends FileReport {
  answers: Answers;
  takers: Taker[];
  fit: Fit;
}

export async function fitFile(
  { file, takers }: { file: FileAnswers; takers: Taker[] },
  options: Parameters<typeof analyseFile>[2],
): Promise<FileAnalysis> {
  const fit = await fitModel(reachedResponses(file.answers), { seed: options.seed });
  return { ...analyseFile(file, fit, options), answers: file.answers, takers, fit };
}
