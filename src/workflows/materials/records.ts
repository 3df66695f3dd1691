import { type Extraction, READER_VERSION } from '../../materials/extract.js';
import { documentPurpose } from '../../materials/purpose.js';
import type { MaterialRecord } from '../../store/materials.js';

type Outcome = Pick<
  MaterialRecord,
  'documentPaths' | 'passageCount' | 'purpose' | 'skipped' | 'readAt' | 'readerVersion'
>;

/** Whether its text came from an earlier reader, which may have misread it. */
export const isOutdated = (record: MaterialRecord | undefined): boolean =>
  record !== undefined && record.readerVersion < READER_VERSION;

/** What a material's record keeps of reading it. */
export function outcomeOf({ documents, skipped }: Extraction): Outcome {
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
