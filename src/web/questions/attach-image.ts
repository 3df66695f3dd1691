import type { Request } from 'express';
import { z } from 'zod';
import { imageReference, imagesIn, MAX_IMAGE_BYTES } from '../../domain/images.js';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { optionLetter } from '../../domain/wording.js';
import type { InCourse } from '../../store/model.js';
import { uploadImage } from '../../workflows/questions/images.js';
import { repeated, textField, typedValues } from '../fields.js';
import { parseForm } from '../route.js';
import { receiveFiles } from '../upload.js';

/** More than an image may have, so that a large photo is refused without losing what was typed. */
const LIMITS = { files: 1, megabytes: (5 * MAX_IMAGE_BYTES) / MEGABYTE, optional: true };

const imageForm = z.object({
  imageAlt: textField('The description', 1000),
  imagePlace: z.string().default('stem'),
  stem: z.string().default(''),
  explanation: z.string().default(''),
  option: repeated,
});

/** Reads the question form into `request.body`, with any image added to the text it was meant for. */
export async function attachImage(scope: InCourse, request: Request): Promise<void> {
  const [file] = await receiveFiles(request, LIMITS);
  const typed = typedValues(request.body);
  if (file === undefined) {
    if ('stay' in typed) throw new Problem('invalid', 'Choose an image file to add.');
    return;
  }
  const { imageAlt: alt, imagePlace, option, ...texts } = parseForm(imageForm, typed);
  const reference = imageReference({ name: await uploadImage(scope, file), alt });
  const row = option.findIndex((_, at) => optionLetter(at) === imagePlace);
  const field = imagePlace === 'explanation' ? imagePlace : 'stem';
  const withImage = (text = ''): string =>
    [text.trim(), reference].join(row < 0 ? '\n\n' : ' ').trim();
  const changed =
    row < 0
      ? { [field]: withImage(texts[field]) }
      : { option: option.with(row, withImage(option[row])) };
  request.body = { ...typed, ...changed, imageAlt: '' };
}

/** What the form says of images, given the text of its fields. */
export function imageFields(values: object | null): object {
  const texts = Object.values(values ?? {})
    .flat()
    .filter((value) => typeof value === 'string');
  return {
    imageMegabytes: MAX_IMAGE_BYTES / MEGABYTE,
    images: texts
      .flatMap(imagesIn)
      .map((image) => ({ ...image, reference: imageReference(image) })),
  };
}
