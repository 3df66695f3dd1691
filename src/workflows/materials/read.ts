import type { CourseDocument, SkippedFile } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { extractFiles, type Extraction } from '../../materials/extract.js';
import { formatOf, type CourseFile } from '../../materials/file-types.js';
import { documentPurpose, PURPOSE_MARKS } from '../../materials/purpose.js';
import { quotable } from '../../materials/quotable.js';
import type { Actor } from '../../store/audit.js';
import { deleteDocuments, saveMaterials, type MaterialRecord } from '../../store/materials.js';
import { inCourse } from '../../store/model.js';
import { refusalOf, type Material } from './catalogue.js';
import { outcomeOf } from './records.js';

/** Files that are read together. Only the text of the wanted ones is kept. */
interface Batch {
  wanted: Material[];
  helpers: Material[];
}

/** After this many downloads in a row without an answer, the LMS is down rather than a file bad. */
const MAX_FAILURES_IN_A_ROW = 8;
const MAX_HELPER_BYTES = MEGABYTE;

const isTex = ({ path }: Material): boolean => formatOf(path) === 'latex';

/** Each file alone, except that TeX takes its macros from the course's other TeX files. */
export function batchesOf(stale: Material[], listed: Material[]): Batch[] {
  const batches = stale.filter((one) => !isTex(one)).map((one) => ({ wanted: [one], helpers: [] }));
  const tex = new Set(stale.filter(isTex));
  if (tex.size === 0) return batches;
  const helpers = listed
    .filter((one) => isTex(one) && !tex.has(one) && refusalOf(one) === null)
    .filter(({ entry }) => entry.size <= MAX_HELPER_BYTES);
  return [{ wanted: [...tex], helpers }, ...batches];
}

/** Downloads, extracts and stores, for one pull. After a fault that is no file's own, it stops. */
export class MaterialReader {
  readonly results = new Map<Material, Pick<MaterialRecord, 'documentPaths' | 'skipped'>>();
  private failuresInARow = 0;
  private readonly halt = new AbortController();

  constructor(
    private readonly actor: Actor,
    private readonly signal: AbortSignal | undefined,
  ) {}

  async read({ wanted, helpers }: Batch): Promise<void> {
    try {
      const files: CourseFile[] = [];
      const failures = new Map<Material, string>();
      for (const material of [...wanted, ...helpers]) {
        const bytes = await this.download(material);
        if (bytes instanceof Problem) failures.set(material, bytes.message);
        else files.push({ path: material.path, bytes });
      }
      const extraction = quotable(await extractFiles(files));
      for (const material of wanted) {
        const reason = failures.get(material);
        if (reason === undefined) await this.store(material, partOf(extraction, material));
        else await this.storeFailure(material, reason);
      }
    } catch (error) {
      this.halt.abort(error);
      throw error;
    }
  }

  private async download({ entry: { source } }: Material): Promise<Uint8Array | Problem> {
    this.signal?.throwIfAborted();
    this.halt.signal.throwIfAborted();
    if ('refusal' in source) return new Problem('forbidden', source.refusal);
    try {
      const bytes = await source.read();
      this.failuresInARow = 0;
      return bytes;
    } catch (error) {
      if (!(error instanceof Problem) || ['expired', 'conflict'].includes(error.kind)) throw error;
      if (error.kind === 'upstream' && ++this.failuresInARow >= MAX_FAILURES_IN_A_ROW) throw error;
      return error;
    }
  }

  private recordOf({ id, path, entry }: Material, extraction: Extraction): MaterialRecord {
    const { key, version, availability } = entry;
    const identity = { ...inCourse(this.actor), id, path, key, upload: null };
    return { ...identity, version, availability, ...outcomeOf(extraction) };
  }

  private async store(material: Material, extraction: Extraction): Promise<void> {
    const record = this.recordOf(material, extraction);
    await saveMaterials(this.actor, [record], extraction.documents);
    const kept = new Set(record.documentPaths);
    const gone = material.record?.documentPaths.filter((path) => !kept.has(path));
    await deleteDocuments(this.actor, gone ?? []);
    this.results.set(material, record);
  }

  /** The earlier text stays for the questions that cite it, but nothing new is written from it. */
  private async storeFailure(material: Material, reason: string): Promise<void> {
    const skipped = [{ path: material.path, reason }];
    const earlier = material.record ?? this.recordOf(material, { documents: [], skipped });
    await saveMaterials(this.actor, [{ ...earlier, version: null, skipped }], []);
    this.results.set(material, { documentPaths: [], skipped });
  }
}

const SET_WORK = new Set(['answer-key', 'assessment']);

/** A zip is ticked as a whole, so an exam or a key inside it was never anyone's choice. */
function partOf({ documents, skipped }: Extraction, material: Material): Extraction {
  const isInside = ({ path }: { path: string }): boolean => path.startsWith(`${material.path}/`);
  const belongs = (one: { path: string }): boolean => one.path === material.path || isInside(one);
  const setWork = documents.filter((one) => isInside(one) && SET_WORK.has(documentPurpose(one)));
  const leftOut = (one: CourseDocument): SkippedFile => ({
    path: one.path,
    reason: `${PURPOSE_MARKS[documentPurpose(one)]}. To use it, upload it on its own.`,
  });
  return {
    documents: documents.filter((one) => belongs(one) && !setWork.includes(one)),
    skipped: [...skipped.filter(belongs), ...setWork.map(leftOut)],
  };
}
