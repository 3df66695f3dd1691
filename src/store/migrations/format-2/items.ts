// In format 1 every question was a single choice, and its version held its tags and checks.
import { database } from '../../../plumbing/database.js';
import { ItemTags } from '../../item-details.js';
import type { InCourse } from '../../model.js';
import {
  convertEach,
  batchByBatch,
  renameField,
  upsertAll,
  type Conversion,
} from '../conversion.js';

interface OldVersion extends InCourse {
  itemId: string;
  version: number;
  options: { id: string; text: string; rationale: string }[];
  keyId: string;
  explainedId?: string;
  explanation?: string;
  concept?: string;
  verdicts?: { check: string; passed: boolean }[];
  judgedDifficulty?: number | null;
}

const OLD = { keyId: { $exists: true } };

/** Format 1 stored a pass whenever the search did not dispute the key, even if it found nothing. */
const UNPROVEN = {
  check: 'second-opinion',
  passed: null,
  message: 'Key not checked: an earlier version found nothing against it.',
};

function asCheck(verdict: { check: string; passed: boolean }): object {
  if (verdict.check !== UNPROVEN.check) return verdict;
  return verdict.passed ? UNPROVEN : { ...verdict, bySearch: true };
}

/** Once any version is converted this has ended, and would no longer find every latest version. */
const splitDetails: Conversion = async () => {
  if (
    await database()
      .collection('itemVersions')
      .findOne({ kind: { $exists: true } })
  )
    return;
  await batchByBatch<OldVersion>('itemVersions', OLD, (versions) =>
    upsertAll(
      'itemChecks',
      versions.map(({ institutionId, courseId, itemId, version, verdicts = [] }) => [
        { institutionId, courseId, itemId, version },
        { checks: verdicts.map(asCheck) },
      ]),
    ),
  );
  const key = ['institutionId', 'courseId', 'itemId'];
  await database()
    .collection('itemVersions')
    .aggregate(
      [
        { $sort: { institutionId: 1, courseId: 1, itemId: 1, version: 1 } },
        {
          $group: {
            _id: Object.fromEntries(key.map((field) => [field, `$${field}`])),
            concept: { $last: { $ifNull: ['$concept', ''] } },
            judgedDifficulty: { $last: { $ifNull: ['$judgedDifficulty', null] } },
          },
        },
        {
          $replaceWith: {
            $mergeObjects: ['$$ROOT', '$_id', { objectiveId: null, level: null, use: 'exam' }],
          },
        },
        { $unset: '_id' },
        { $merge: { into: ItemTags.collection.name, on: key, whenMatched: 'keepExisting' } },
      ],
      { allowDiskUse: true },
    )
    .toArray();
};

const versions = convertEach<OldVersion>('itemVersions', OLD, (old) => {
  const { options, keyId, explainedId = keyId, explanation = '', ...kept } = old;
  for (const moved of ['concept', 'verdicts', 'judgedDifficulty'] as const) delete kept[moved];
  const reasons = options.flatMap(({ id, rationale }) =>
    rationale ? [[id, rationale] as const] : [],
  );
  return {
    ...kept,
    kind: 'single',
    stimulus: null,
    body: { options: options.map(({ id, text }) => ({ id, text })) },
    key: { accepted: [keyId] },
    explainedKey: { accepted: [explainedId] },
    feedback: { explanation, rationales: Object.fromEntries(reasons) },
    points: 1,
    keepOrder: false,
  };
});

export const itemConversions = [
  splitDetails,
  versions,
  renameField('bankImportRows', 'row.standing', 'row.status'),
];
