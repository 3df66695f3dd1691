// An item's tags and a version's checks. They change, and the version does not.
import {
  NO_TAGS,
  versionKey,
  type CheckResult,
  type Details,
  type Tags,
  type VersionRef,
} from '../domain/item.js';
import { slicesOf } from '../domain/turns.js';
import { writeAll } from './bulk.js';
import {
  defineOwnedModel,
  embedded,
  inCourse,
  optionalText,
  text,
  type InCourse,
} from './model.js';
import { queueRelatives } from './relatives.js';

export const ItemTags = defineOwnedModel<InCourse & Tags & { itemId: string }>(
  'itemTags',
  {
    courseId: text,
    itemId: text,
    concept: String,
    objectiveId: optionalText,
    level: optionalText,
    use: text,
    judgedDifficulty: { type: Number, default: null },
  },
  [[{ institutionId: 1, courseId: 1, itemId: 1 }, { unique: true }]],
);

export const ItemChecks = defineOwnedModel<InCourse & VersionRef & { checks: CheckResult[] }>(
  'itemChecks',
  { courseId: text, itemId: text, version: Number, checks: embedded },
  [[{ institutionId: 1, courseId: 1, itemId: 1, version: 1 }, { unique: true }]],
);

/** Tags the items that have none in this course yet. */
export async function addTags(
  scope: InCourse,
  items: { itemId: string; tags: Tags }[],
): Promise<void> {
  await writeAll(
    ItemTags,
    items.map(({ itemId, tags }) => ({
      updateOne: {
        filter: { ...inCourse(scope), itemId },
        update: { $setOnInsert: tags },
        upsert: true,
      },
    })),
  );
}

export async function setTags(
  scope: InCourse,
  itemIds: string[],
  tags: Partial<Tags>,
): Promise<void> {
  await ItemTags.updateMany({ ...inCourse(scope), itemId: { $in: itemIds } }, { $set: tags });
  if (tags.use === 'practice') await queueRelatives(scope);
}

export async function storeChecks(
  scope: InCourse,
  items: (VersionRef & { checks: CheckResult[] })[],
): Promise<void> {
  await writeAll(
    ItemChecks,
    items.map(({ itemId, version, checks }) => ({
      updateOne: {
        filter: { ...inCourse(scope), itemId, version },
        update: { $set: { checks } },
        upsert: true,
      },
    })),
  );
}

async function detailed<Version extends InCourse & VersionRef>(
  versions: Version[],
): Promise<(Version & Details)[]> {
  const among = (field: 'courseId' | 'itemId'): { $in: string[] } => ({
    $in: [...new Set(versions.map((version) => version[field]))],
  });
  const filter = {
    institutionId: versions[0]!.institutionId,
    courseId: among('courseId'),
    itemId: among('itemId'),
  };
  const [tags, checks] = await Promise.all([
    ItemTags.find(filter, '-institutionId').lean<(Tags & { courseId: string; itemId: string })[]>(),
    ItemChecks.find(filter).lean(),
  ]);
  const tagsOf = new Map(tags.map(({ courseId, itemId, ...own }) => [courseId + itemId, own]));
  const checksOf = new Map(checks.map((one) => [one.courseId + versionKey(one), one.checks]));
  return versions.map((version) => ({
    ...version,
    tags: tagsOf.get(version.courseId + version.itemId) ?? NO_TAGS,
    checks: checksOf.get(version.courseId + versionKey(version)) ?? [],
  }));
}

/** Adds each version's tags and checks, from its own course. All are of one institution. */
export async function withDetails<Version extends InCourse & VersionRef>(
  versions: Version[],
): Promise<(Version & Details)[]> {
  const items: (Version & Details)[] = [];
  for (const slice of slicesOf(versions, 250)) items.push(...(await detailed(slice)));
  return items;
}
