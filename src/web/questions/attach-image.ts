import type { Request } from 'express';
import { imageReference, imagesIn, MAX_IMAGE_BYTES } from '../../domain/images.js';
import type { KindName } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { optionLetter } from '../../domain/wording.js';
import type { InCourse } from '../../store/model.js';
import { uploadImage } from '../../workflows/questions/images.js';
import { textField } from '../fields.js';
import { parseForm } from '../route.js';
import { receiveFiles } from '../upload.js';
import { one, type Form } from './forms/form.js';
import { formOf } from './forms/index.js';
import { formIn } from './question-form.js';

/** More than an image may have, so that a large photo is refused without losing what was typed. */
const LIMITS = { files: 1, megabytes: (5 * MAX_IMAGE_BYTES) / MEGABYTE, optional: true };

/** The boxes that can show an image, with what each is called. A row's is numbered. */
const BOXES = { stem: 'The question', stimulus: 'The scenario', explanation: 'The explanation' };
const ROW_BOXES = { option: 'Option', prompt: 'Prompt', match: 'Match' };

function placesIn(values: Form): { value: string; label: string }[] {
  return [
    ...Object.entries(BOXES).map(([value, label]) => ({ value, label })),
    ...Object.entries(ROW_BOXES).flatMap(([name, label]) =>
      (values[name] ?? []).map((_, at) => ({
        value: `${name} ${at}`,
        label: `${label} ${name === 'option' ? optionLetter(at) : at + 1}`,
      })),
    ),
  ];
}

/** Reads the question form into `request.body`, with any image added to the text it was meant for. */
export async function attachImage(scope: InCourse, request: Request): Promise<void> {
  const [file] = await receiveFiles(request, LIMITS);
  const form = formIn(request.body);
  if (file === undefined) {
    if (one(form, 'stay') === 'image') throw new Problem('invalid', 'Choose an image file to add.');
    return;
  }
  const alt = parseForm(textField('The description', 1000), one(form, 'imageAlt'));
  const reference = imageReference({ name: await uploadImage(scope, file), alt });
  const place = placesIn(form).find(({ value }) => value === one(form, 'imagePlace'));
  const [name = 'stem', row] = place?.value.split(' ') ?? [];
  const [texts, at] = [form[name] ?? [''], Number(row ?? 0)];
  const withImage = [texts[at], reference].join(row ? ' ' : '\n\n').trim();
  request.body = { ...form, [name]: texts.with(at, withImage), imageAlt: '' };
}

interface ImageFields {
  imageMegabytes: number;
  imagePlaces: { value: string; label: string }[];
  hasImages: boolean;
}

/** What the form says of images. */
export function imageFields(form: Form, kind: KindName): ImageFields {
  const boxes = Object.values(formOf(kind).rows).flatMap(({ fields, least }) =>
    fields.map((name) => [name, form[name] ?? Array<string>(least).fill('')] as const),
  );
  return {
    imageMegabytes: MAX_IMAGE_BYTES / MEGABYTE,
    imagePlaces: placesIn(Object.fromEntries(boxes)),
    hasImages: Object.values(form)
      .flat()
      .some((text) => imagesIn(text).length > 0),
  };
}
