// The PDFs themselves, for a model that takes images.
import type { CourseDocument } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { patiently } from '../../lms/content/transport.js';
import { formatOf } from '../../materials/file-types.js';
import type { Pdf } from '../../materials/pictures.js';
import type { Actor } from '../../store/audit.js';
import { loadOriginal, Materials, saveMaterials } from '../../store/materials.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { listMaterials } from './catalogue.js';
import { isScanToRead, outcomeOf } from './records.js';
import { LARGEST_ORIGINAL_MB, uploadsOf } from './uploads.js';

const NOT_KEPT = `Only its text was kept. To have the model see its pages, upload it again on its own, at ${LARGEST_ORIGINAL_MB} MB or less.`;
const MODEL_READ =
  'Scanned, so its text is as a model read it. Check quotations against the pages.';

/** Of the chosen materials, which have been pulled, the PDFs among `documents` and the scans. */
export async function pdfsAmong(
  actor: Actor,
  materialIds: string[],
  documents: CourseDocument[],
): Promise<Pdf[]> {
  const records = await Materials.find({ ...inCourse(actor), id: { $in: materialIds } }).lean();
  const paths = new Set(
    [...documents, ...records.filter(isScanToRead)]
      .map(({ path }) => path)
      .filter((path) => formatOf(path) === 'pdf'),
  );
  const isInLms = records.some(({ path, upload }) => upload === null && paths.has(path));
  const listed = isInLms ? (await listMaterials(actor, patiently)).materials : [];
  const pulled = listed.flatMap(({ path, entry: { source } }) =>
    'read' in source ? { path, read: () => source.read() } : [],
  );
  const uploaded = (await uploadsOf(actor)).map(({ path }) => ({
    path,
    async read(): Promise<Uint8Array> {
      const bytes = await loadOriginal(actor, path);
      if (bytes === null) throw new Problem('not-found', NOT_KEPT);
      return bytes;
    },
  }));
  return [...pulled, ...uploaded].filter(({ path }) => paths.has(path));
}

/** A scan's transcription becomes its text, so that its questions can be checked and replaced. */
export async function keepTranscriptions(scope: InCourse, scans: CourseDocument[]): Promise<void> {
  for (const scan of scans) {
    const record = await Materials.findOne({ ...inCourse(scope), path: scan.path }).lean();
    const outcome = outcomeOf({ documents: [{ ...scan, notices: [MODEL_READ] }], skipped: [] });
    if (record) await saveMaterials(scope, [{ ...record, ...outcome }], [scan]);
  }
}
