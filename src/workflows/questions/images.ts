import { imageNameOf, imagesOfQuestion, MAX_IMAGE_BYTES } from '../../domain/images.js';
import { Problem } from '../../domain/problem.js';
import type { Question } from '../../domain/question.js';
import { MEGABYTE } from '../../domain/sizes.js';
import type { CourseFile } from '../../materials/file-types.js';
import { Images, storeImages } from '../../store/images.js';
import type { InCourse } from '../../store/model.js';

/** Stores an image for a question that is being written, and gives its name. */
export async function uploadImage(scope: InCourse, { path, bytes }: CourseFile): Promise<string> {
  if (bytes.length > MAX_IMAGE_BYTES)
    throw new Problem(
      'invalid',
      `${path} is over ${MAX_IMAGE_BYTES / MEGABYTE} MB. Save it at a smaller size.`,
    );
  const name = imageNameOf(bytes);
  if (name === null)
    throw new Problem('invalid', `${path} is not a PNG, JPEG, GIF or WebP image. Save it as one.`);
  await storeImages(scope, [[name, bytes]]);
  return name;
}

export async function checkImagesHeld(
  { institutionId }: InCourse,
  question: Question,
): Promise<void> {
  const shown = imagesOfQuestion(question);
  if (shown.length === 0) return;
  const held = await Images.distinct('name', {
    institutionId,
    name: { $in: shown.map(({ name }) => name) },
  });
  const missing = shown.find(({ name }) => !held.includes(name));
  if (missing)
    throw new Problem(
      'invalid',
      `Itemwise does not hold the image “${missing.alt || missing.name}”. Delete its reference and upload it again.`,
    );
}
