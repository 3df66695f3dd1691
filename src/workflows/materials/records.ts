import { type Extraction, READER_VERSION } from '../../materials/extract.js';
import { SCANNED } from '../../materials/file-types.js';
import { documentPurpose } from '../../materials/purpose.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import type { MaterialRecord } from '../../store/materials.js';

type ReadResult = Pick<
  MaterialRecord,
  'documentPaths' | 'passageCount' | 'purpose' | 'skipped' | 'readAt' | 'readerVersion'
>;

/** Whether its text came from an earlier reader, which may have misread it. */
export const isOutdated = (record: MaterialRecord | undefined): boolean =>
  record !== undefined && record.readerVersion < READER_VERSION;

export const KEPT_SCAN = 'Scanned. A model that takes images reads it when you write from it.';

export const modelSeesPages = (): boolean => modelSettings()?.takesImages ?? false;

/** Whether it is a scan that the model can be shown, and has not yet read. */
export const isScanToRead = (record: MaterialRecord | undefined): boolean =>
  record !== undefined &&
  record.skipped.some(
    ({ path, reason }) => path === record.path && reason === (record.upload ? KEPT_SCAN : SCANNED),
  ) &&
  modelSeesPages();

/** What a material's record keeps of reading it. */
export function outcomeOf({ documents, skipped }: Extraction): ReadResult {
  const [first, ...others] = documents;
  return {
    documentPaths: documents.map(({ path }) => path),
    passageCount: documents.reduce((sum, { passages }) => sum + passages.length, 0),
    purpose: first && others.length === 0 ? documentPurpose(first) : null,
    skipped: [
      ...skipped,
      ...documents.flatMap(({ path, notices = [] }) =>
        notices.map((reason) => ({ path: `${path} (in part)`, reason })),
      ),
    ],
    readAt: new Date(),
    readerVersion: READER_VERSION,
  };
}
