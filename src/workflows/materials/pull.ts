import pLimit from 'p-limit';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { patiently } from '../../lms/content/transport.js';
import type { distinctDocuments } from '../../materials/distinct.js';
import { type Extraction, READER_VERSION } from '../../materials/extract.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import type { Actor } from '../../store/audit.js';
import { Materials, storedDocuments } from '../../store/materials.js';
import { inCourse } from '../../store/model.js';
import { queueLearning } from '../objectives/suggestions.js';
import { isCurrent, listMaterials, refusalOf } from './catalogue.js';
import { batchesOf, MaterialReader } from './read.js';
import { isOutdated } from './records.js';
import { uploadsOf } from './uploads.js';

interface PullOptions {
  onProgress?: (done: number, total: number) => void;
  signal?: AbortSignal;
}

const FILES_AT_ONCE = 4;

const withoutCopies = isolated<typeof distinctDocuments>(
  new URL('../../materials/distinct.js', import.meta.url),
  'distinctDocuments',
);

/**
 * The text of the chosen materials, in the course's order. Downloads only what has changed or
 * was read by an earlier reader, and goes on past a bad file. An id counts only if it is in this course's listing or uploads.
 */
export async function pullMaterials(
  actor: Actor,
  materialIds: string[],
  { onProgress, signal }: PullOptions = {},
): Promise<Extraction> {
  const ids = new Set(materialIds);
  const uploads = (await uploadsOf(actor)).filter(({ id }) => ids.has(id));
  const listed = uploads.length < ids.size ? (await listMaterials(actor, patiently)).materials : [];
  const chosen = listed.filter(({ id }) => ids.has(id));
  const total = chosen.length + uploads.length;
  if (total === 0) {
    throw new Problem('invalid', 'None of the chosen files is in this course. Choose them again.');
  }

  const stale = chosen.filter(
    (material) =>
      refusalOf(material) === null && (!isCurrent(material) || isOutdated(material.record)),
  );
  const reader = new MaterialReader(actor, signal);
  let done = total - stale.length;
  onProgress?.(done, total);
  // Every batch ends before this does, so nothing is written after a cancellation is reported.
  const limit = pLimit(FILES_AT_ONCE);
  const reads = batchesOf(stale, listed).map((batch) =>
    limit(async () => {
      await reader.read(batch);
      onProgress?.((done += batch.wanted.length), total);
    }),
  );
  await Promise.allSettled(reads);
  await Promise.all(reads);
  if (stale.length > 0) await queueLearning(actor);

  const pulled = chosen.flatMap((material) => {
    const reason = refusalOf(material);
    if (reason === null) return reader.results.get(material) ?? material.record ?? [];
    return { documentPaths: [], skipped: [{ path: material.path, reason }] };
  });
  const all = [...pulled, ...uploads];
  const paths = all.flatMap(({ documentPaths }) => documentPaths);
  const { documents, skipped: copies } = await withoutCopies(await storedDocuments(actor, paths));
  const skipped = [...all.flatMap((one) => one.skipped), ...copies];
  if (total < ids.size) {
    const path = counted(ids.size - total, 'chosen file');
    skipped.push({ path, reason: 'No longer in this course.' });
  }
  return { documents, skipped };
}

/** Reads again those of these documents that an earlier reader read, if the LMS still gives them. */
export async function readOutdatedAgain(
  actor: Actor,
  paths: string[],
  signal?: AbortSignal,
): Promise<void> {
  const ids = await Materials.distinct('id', {
    ...inCourse(actor),
    upload: null,
    documentPaths: { $in: paths },
    readerVersion: { $lt: READER_VERSION },
  });
  if (ids.length === 0) return;
  await pullMaterials(actor, ids, { signal }).catch((error: unknown) => {
    if (!(error instanceof Problem)) throw error;
  });
}
