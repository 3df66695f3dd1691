import { defineOwnedModel, embedded, text, type InCourse, type Owned } from './model.js';
import { sharingReads } from './shared-reads.js';

/** How long an upload waits to be confirmed. */
export const PENDING_SECONDS = 24 * 3600;

/** Named by its bytes, so that an institution holds it once however many questions show it. */
export interface StoredImage extends Owned {
  name: string;
  bytes: { buffer: Uint8Array };
  /** The courses that uploaded it or have a question that shows it. */
  courseIds: string[];
  /** Until a stored question shows it, it expires. */
  inUse: boolean;
  uploadedAt: Date;
}

export const Images = defineOwnedModel<StoredImage>(
  'images',
  { name: text, bytes: embedded, courseIds: [String], inUse: Boolean, uploadedAt: Date },
  [
    [{ institutionId: 1, name: 1 }, { unique: true }],
    [{ institutionId: 1, courseIds: 1 }],
    [
      { uploadedAt: 1 },
      { expireAfterSeconds: PENDING_SECONDS, partialFilterExpression: { inUse: false } },
    ],
  ],
);

export async function storeImages(
  { institutionId, courseId }: InCourse,
  images: Iterable<[name: string, bytes: Uint8Array]>,
): Promise<void> {
  const writes = Array.from(images, ([name, bytes]) => ({
    updateOne: {
      filter: { institutionId, name },
      update: {
        $setOnInsert: { bytes, inUse: false },
        $set: { uploadedAt: new Date() },
        $addToSet: { courseIds: courseId },
      },
      upsert: true,
    },
  }));
  // Past mongoose, which would copy the bytes.
  if (writes.length > 0) await Images.collection.bulkWrite(writes, { ordered: false });
}

/** Notes that a course has questions that show these images. */
export async function keepImages(
  { institutionId, courseId }: InCourse,
  names: string[],
): Promise<void> {
  if (names.length === 0) return;
  await Images.updateMany(
    { institutionId, name: { $in: names } },
    { $set: { inUse: true }, $addToSet: { courseIds: courseId } },
  );
}

export async function sizeOfImages({
  institutionId,
  names,
}: Owned & { names: string[] }): Promise<number> {
  const [total] = await Images.aggregate<{ bytes: number }>([
    { $match: { institutionId, name: { $in: names } } },
    { $group: { _id: null, bytes: { $sum: { $binarySize: '$bytes' } } } },
  ]);
  return total?.bytes ?? 0;
}

/** The bytes of those of the named images that the institution holds. */
export const loadImages = sharingReads(
  async ({
    institutionId,
    names,
  }: Owned & { names: string[] }): Promise<Map<string, Uint8Array>> => {
    const found = await Images.find({ institutionId, name: { $in: names } }, 'name bytes').lean();
    return new Map(found.map(({ name, bytes }) => [name, bytes.buffer]));
  },
);
