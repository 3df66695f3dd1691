// Shows the pages of a folder's PDFs to a model that takes images.
import { lookAtPages } from '../authoring/model/pages.js';
import { worthReading } from '../authoring/model/readings.js';
import type { QuizRequest, TokenUsage, WritingContext } from '../authoring/request.js';
import { Problem } from '../domain/problem.js';
import { formatOf } from '../materials/file-types.js';
import { listFiles } from '../materials/folder.js';

export async function withPagesSeen(
  fileOrFolder: string,
  request: QuizRequest,
  context: WritingContext,
): Promise<{ request: QuizRequest; usage: TokenUsage }> {
  const paths = new Set(worthReading(request.documents).map(({ path }) => path));
  const { sources } = await listFiles(fileOrFolder);
  const pdfs = sources.filter(({ path }) => paths.has(path) && formatOf(path) === 'pdf');
  const { figures, notices, usage, ...seen } = await lookAtPages(pdfs, request.documents, context);
  for (const { path, reason } of notices) console.error(`${path}: ${reason}`);
  const documents = seen.documents.filter(({ passages }) => passages.length > 0);
  if (documents.length === 0)
    throw new Problem('invalid', `The model could read nothing in ${fileOrFolder}.`);
  return { request: { ...request, documents, figures }, usage };
}
