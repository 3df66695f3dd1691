import type { Bank } from '../../../domain/bank.js';
import {
  imageNameOf,
  imageReference,
  imagesIn,
  MAX_IMAGE_BYTES,
  replaceImages,
} from '../../../domain/images.js';
import { MAX_TEXT_LENGTH, MEGABYTE } from '../../../domain/sizes.js';
import { questionMarkdown } from '../../markdown.js';
import type { HtmlContext } from './from-html.js';
import { toMarkdown, type ForeignMarkup } from './to-markdown.js';

export interface SourceText {
  text: string;
  markup: ForeignMarkup | 'itemwise';
  /** The bytes behind an image's address, if the bank holds them. */
  file?: (address: string) => Uint8Array | undefined;
}

type Report = Omit<HtmlContext, 'image'>;

/** Word's HTML is many times longer than its text. */
const MAX_SOURCE_LENGTH = 10 * MAX_TEXT_LENGTH;
const TOO_LONG = `more than ${MAX_TEXT_LENGTH.toLocaleString('en')} characters`;
const MISNAMED = 'an image that is not written as ![alt](image:<its SHA-256>.<extension>)';
const OUTSIDE_IMAGE = /!\[[^[\]]*\]\([^()\s]+\.\w+\)/;
const INLINED_IMAGE = /(?<=<img\s[^<>]{0,500}src=["'])data:[\w/+.-]*;base64,([^"'<>]*)/gi;

const markdown = questionMarkdown(() => '');
/** Many questions may show one large image, which is hashed once. */
const imageNames = new WeakMap<Uint8Array, string | null>();

export const shortened = (text: string): string =>
  text.length > 60 ? `${text.slice(0, 59)}…` : text;

/** The path in an address, without its query or its percent signs. */
export function pathIn(address: string): string {
  const path = address.replace(/[?#].*/s, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** The image's name, or what is wrong with it. */
function examine(address: string, bytes?: Uint8Array): { name: string } | { fault: string } {
  if (!bytes) {
    return { fault: /^(https?:)?\/\//i.test(address) ? 'on a web site' : 'not in the file' };
  }
  if (bytes.length > MAX_IMAGE_BYTES) return { fault: `over ${MAX_IMAGE_BYTES / MEGABYTE} MB` };
  if (!imageNames.has(bytes)) imageNames.set(bytes, imageNameOf(bytes));
  const name = imageNames.get(bytes);
  return name ? { name } : { fault: 'not a PNG, JPEG, GIF or WebP' };
}

function isTooLong(source: string, markup: SourceText['markup']): boolean {
  if (source.length <= MAX_TEXT_LENGTH) return false;
  if (source.length > MAX_SOURCE_LENGTH || (markup !== 'html' && markup !== 'moodle')) return true;
  // Each tag counts as a few characters, and a style sheet as one tag.
  return source.replace(/<style[^<]*<\/style>|<[^<>]*>/g, '...').length > MAX_TEXT_LENGTH;
}

function readPart(
  { text, markup, file }: SourceText,
  images: Bank['images'],
  report: Report,
): string {
  const inlined = new Map<string, Uint8Array>();
  const image = (address: string, alt: string): string => {
    const bytes = inlined.get(address) ?? file?.(address);
    const found = examine(address, bytes);
    if ('name' in found) {
      images.set(found.name, bytes!);
      return imageReference({ name: found.name, alt });
    }
    const which = inlined.has(address) ? '' : ` (${shortened(address.replace(/^[@$%].*?\//, ''))})`;
    report.lose(`an image that is ${found.fault}${which}`);
    return '';
  };
  const source =
    markup === 'itemwise'
      ? text.trim()
      : text.replace(INLINED_IMAGE, (_, base64: string) => {
          const address = `data:${inlined.size}`;
          inlined.set(address, Buffer.from(base64, 'base64'));
          return address;
        });
  if (isTooLong(source, markup)) {
    report.lose(TOO_LONG);
    return '';
  }
  if (markup !== 'itemwise') return toMarkdown(source, markup, { ...report, image });
  for (const { name } of imagesIn(source)) image(`image:${name}`, '');
  const blocks = source.includes('![') ? markdown.parse(source, {}) : [];
  const tokens = blocks.flatMap(({ children }) => children ?? []);
  if (tokens.filter(({ type }) => type === 'image').length > imagesIn(source).length) {
    report.lose(MISNAMED);
  }
  if (tokens.some(({ type, content }) => type === 'text' && OUTSIDE_IMAGE.test(content))) {
    report.note('An image from outside the file shows as its address.');
  }
  return source;
}

/** Itemwise's Markdown for a text in parts. The images that it shows are added to `images`. */
export function readText(parts: SourceText[], images: Bank['images'], report: Report): string {
  const texts = new Set(parts.map((part) => readPart(part, images, report)));
  const text = [...texts].filter(Boolean).join('\n\n');
  if (text.length > MAX_TEXT_LENGTH) {
    report.lose(TOO_LONG);
    return '';
  }
  return replaceImages(text, (image) => {
    if (images.has(image.name)) return imageReference(image);
    report.lose(MISNAMED);
    return '';
  });
}
