// The chosen files as a writing job reads them: their text and, if the model can see, their pages.
import { lookAtPages, withoutFigureNumbers } from '../../authoring/model/pages.js';
import type { Figure, WritingContext } from '../../authoring/request.js';
import { imagesOfQuestion } from '../../domain/images.js';
import type { Question } from '../../domain/question.js';
import type { Extraction } from '../../materials/extract.js';
import { keepImages, storeImages } from '../../store/images.js';
import type { InCourse } from '../../store/model.js';
import type { WritingJob } from '../../store/writing-jobs.js';
import { keepTranscriptions, pdfsAmong } from '../materials/pdfs.js';
import { pullMaterials } from '../materials/pull.js';
import { withoutSurprises } from './sources.js';

export async function readChosen(
  job: WritingJob,
  materialIds: string[],
  context: WritingContext,
): Promise<Extraction & { figures: Figure[] }> {
  const { signal, onProgress, model } = context;
  const pulled = await pullMaterials(job, materialIds, {
    signal,
    onProgress: (done, total) =>
      onProgress?.({
        message: `Reading course files (${done} of ${total})`,
        done: done / total / (model?.takesImages ? 2 : 1),
      }),
  });
  let read = await withoutSurprises(job, pulled);
  if (!model?.takesImages) return { ...read, figures: [] };

  const seen = await lookAtPages(
    await pdfsAmong(job, materialIds, read.documents),
    read.documents,
    {
      ...context,
      onProgress: ({ message, done }) => onProgress?.({ message, done: (1 + done) / 2 }),
    },
  );
  const scans = seen.documents.slice(read.documents.length);
  if (scans.length > 0) {
    await keepTranscriptions(job, scans.map(withoutFigureNumbers));
    // Now they have a place in the course's order, and may turn out to be exams.
    read = await withoutSurprises(job, await pullMaterials(job, materialIds, { signal }));
  }
  return {
    documents: read.documents.map(
      (one) => seen.documents.find(({ path }) => path === one.path) ?? one,
    ),
    skipped: [...read.skipped, ...seen.notices],
    figures: seen.figures,
  };
}

/** Stores those that the questions show, for good, since a spare may wait longer than an upload. */
export async function keepFigures(
  scope: InCourse,
  figures: Figure[],
  questions: Question[],
): Promise<void> {
  const names = questions.flatMap(imagesOfQuestion).map(({ name }) => name);
  const shown = figures.filter(({ name }) => names.includes(name));
  await storeImages(
    scope,
    shown.map(({ name, bytes }) => [name, bytes]),
  );
  await keepImages(scope, names);
}
