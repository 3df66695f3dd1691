// Question text shows an image as `![alt](image:<sha256>.<extension>)`.
import { hash } from 'node:crypto';
import type { Unkeyed } from './choice-question.js';
import { questionTexts, type Question } from './question.js';
import { MEGABYTE } from './sizes.js';

export const MAX_IMAGE_BYTES = 5 * MEGABYTE;

/** The first bytes of each kind that is shown. SVG is not one, as it can hold scripts. */
const SIGNATURES = {
  png: /^\x89PNG\r\n/,
  jpg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBP/s,
};

export const IMAGE_NAME = new RegExp(`[0-9a-f]{64}\\.(?:${Object.keys(SIGNATURES).join('|')})`);

const REFERENCE = new RegExp(
  String.raw`!\[((?:\\.|[^\\[\]]|\[[^\\[\]]*\])*)\]\(image:(${IMAGE_NAME.source})\)`,
  'g',
);

/** An image is named by its bytes. Null if they are not a PNG, JPEG, GIF or WebP. */
export function imageNameOf(bytes: Uint8Array): string | null {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const [extension] = Object.entries(SIGNATURES).find(([, mark]) => mark.test(start)) ?? [];
  return extension ? `${hash('sha256', bytes)}.${extension}` : null;
}

export interface ShownImage {
  name: string;
  alt: string;
}

export function imageReference({ name, alt }: ShownImage): string {
  const escaped = alt
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\[\]`*_~<&]/g, '\\$&');
  return `![${escaped}](image:${name})`;
}

const shown = (alt = '', name = ''): ShownImage => ({
  name,
  alt: alt.replace(/\\(\W|_)/g, '$1').trim(),
});

export function imagesIn(text: string): ShownImage[] {
  if (!text.includes('](image:')) return [];
  return Array.from(text.matchAll(REFERENCE), ([, alt, name]) => shown(alt, name));
}

export function replaceImages(text: string, replacement: (image: ShownImage) => string): string {
  return text.replace(REFERENCE, (_, alt: string, name: string) => replacement(shown(alt, name)));
}

/** For a reader who cannot be shown the images: each becomes its description. */
export const describeImages = (text: string): string =>
  replaceImages(text, ({ alt }) => (alt ? `[image: ${alt}]` : '[image]'));

/** Whether a student must look at an image to answer. */
export const showsImages = ({ stem, options }: Unkeyed): boolean =>
  imagesOf({ stem, options }).length > 0;

/** Every image of a question of any kind, its feedback included. */
export const imagesOfQuestion = (question: Question): ShownImage[] =>
  questionTexts(question).flatMap(imagesIn);

type WithFeedback = Unkeyed & { explanation?: string; rationales?: string[] };

/** Every image of a single-choice question, its feedback included. */
export function imagesOf({
  stem,
  options,
  explanation = '',
  rationales = [],
}: WithFeedback): ShownImage[] {
  return [stem, ...options, explanation, ...rationales].flatMap(imagesIn);
}
