import { strictest } from '../../domain/availability.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { mapInTurns } from '../../domain/turns.js';
import { extractFiles, type Extraction } from '../../materials/extract.js';
import { formatOf, SCANNED, type CourseFile } from '../../materials/file-types.js';
import { quotable } from '../../materials/quotable.js';
import { derivedId } from '../../plumbing/ids.js';
import {
  deleteDocuments,
  keepOriginal,
  Materials,
  saveMaterials,
  type MaterialRecord,
} from '../../store/materials.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { queueLearning } from '../objectives/suggestions.js';
import { pathDispenser, pathStep, UPLOADS_FOLDER } from './paths.js';
import { isScanToRead, KEPT_SCAN, modelSeesPages, outcomeOf } from './records.js';

/** With its text, it must fit in one record. */
export const LARGEST_ORIGINAL_MB = 12;

const byPath = new Intl.Collator('en', { numeric: true });

export async function uploadsOf(scope: InCourse): Promise<MaterialRecord[]> {
  const records = await Materials.find({ ...inCourse(scope), key: null }).lean();
  return records.sort((a, b) => byPath.compare(a.path, b.path));
}

/**
 * Reads uploaded files. Each file in a zip becomes a material of its own. An upload replaces the
 * earlier one of its name, unless nothing in it can be read.
 */
export async function addUploads(scope: InCourse, uploaded: CourseFile[]): Promise<Extraction> {
  const dispense = pathDispenser();
  const files = uploaded.map(({ path, bytes }) => ({
    path: dispense(`${UPLOADS_FOLDER}/${pathStep(path)}`),
    bytes,
  }));
  const extraction = quotable(await extractFiles(files));
  const originals = new Map(files.filter(isForModel).map(({ path, bytes }) => [path, bytes]));
  const scans = extraction.skipped.filter(
    ({ path, reason }) => reason === SCANNED && originals.has(path),
  );
  for (const scan of scans) scan.reason = KEPT_SCAN;
  const usable = [...extraction.documents, ...scans];
  const uploadOf = (path: string): string => path.split('/')[1] ?? '';
  const recordOf = (path: string, part: Extraction): MaterialRecord => ({
    ...inCourse(scope),
    id: derivedId(scope.courseId, 'upload', path),
    path,
    key: null,
    upload: uploadOf(path),
    version: null,
    // Nobody has said that students may see it.
    availability: strictest({ hidden: true }),
    ...outcomeOf(part),
  });

  const earlier = await uploadsOf(scope);
  const readable = new Set(usable.map(({ path }) => uploadOf(path)));
  const worthKeeping = new Set(
    earlier.filter((one) => one.passageCount > 0 || isScanToRead(one)).map((one) => one.upload),
  );
  const records = [
    ...extraction.skipped.map((one) => recordOf(one.path, { documents: [], skipped: [one] })),
    ...(await mapInTurns(extraction.documents, (one) =>
      recordOf(one.path, { documents: [one], skipped: [] }),
    )),
  ].filter(({ path, upload }) => readable.has(uploadOf(path)) || !worthKeeping.has(upload));
  await saveMaterials(scope, records, extraction.documents);

  const replaced = new Set(records.map(({ upload }) => upload));
  const stays = new Set(records.map(({ path }) => path));
  const hasText = new Set(extraction.documents.map(({ path }) => path));
  const outdated = earlier.filter(({ upload }) => replaced.has(upload)).map(({ path }) => path);
  await deleteDocuments(
    scope,
    outdated.filter((path) => !hasText.has(path)),
  );
  await Materials.deleteMany({
    ...inCourse(scope),
    path: { $in: outdated.filter((path) => !stays.has(path)) },
  });
  for (const { path } of usable.filter((one) => formatOf(one.path) === 'pdf'))
    await keepOriginal(scope, path, originals.get(path) ?? null);
  await queueLearning(scope);
  return extraction;
}

const isForModel = ({ path, bytes }: CourseFile): boolean =>
  formatOf(path) === 'pdf' && bytes.length <= LARGEST_ORIGINAL_MB * MEGABYTE && modelSeesPages();

/** Deletes an uploaded file's text, or all of a zip's. Questions keep their own quotations. */
export async function removeUpload(scope: InCourse, upload: string): Promise<void> {
  const filter = { ...inCourse(scope), upload };
  const records = await Materials.find(filter).lean();
  await deleteDocuments(
    scope,
    records.map(({ path }) => path),
  );
  await Materials.deleteMany(filter);
}
