import { fileURLToPath } from 'node:url';
import { getDocument, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { passwordProtected } from '../../../archives/zip.js';
import { Problem } from '../../../domain/problem.js';
import { SCANNED } from '../../file-types.js';
import { recurring, withoutBuildUps } from '../../passages/boilerplate.js';
import { someOf } from '../../passages/marks.js';
import { isHeading, type Reading } from '../../passages/sections.js';
import { actualTexts } from './actual-text.js';
import { pageBlocks } from './blocks.js';
import { fragmentsOf } from './fragments.js';
import { withStrayDigitsMarked } from './ligatures.js';
import { type Line, linesOf, usualSize } from './lines.js';
import { withMisspeltScriptsMarked } from './spelling.js';

// PDF.js needs this to load a font, and Node 20 lacks it.
if (!('transferToFixedLength' in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    value(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
      return copy.buffer;
    },
  });
}

export const OPTIONS = {
  verbosity: 0,
  useSystemFonts: true,
  maxImageSize: 1, // No picture is worth decoding.
  // East Asian PDFs often name a character map without embedding it. PDF.js wants a plain path.
  cMapUrl: fileURLToPath(new URL('cmaps', import.meta.resolve('pdfjs-dist/package.json'))) + '/',
};

export async function readPdf(bytes: Uint8Array): Promise<Reading> {
  const loading = getDocument({ data: new Uint8Array(bytes), ...OPTIONS });
  try {
    const pdf = await loading.promise.catch((error: Error) => {
      throw error.name === 'PasswordException' ? passwordProtected() : error;
    });
    const spansOf = actualTexts(bytes);
    const pages = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      pages.push(await pageLines(await pdf.getPage(number), spansOf));
    }
    refuseIfUnreadable(pages.map(({ lines }) => lines.map(({ text }) => text).join('')));
    return pageSections(pages);
  } finally {
    await loading.destroy();
  }
}

interface Page {
  lines: Line[];
  height: number;
  isSlide: boolean;
}

async function pageLines(
  page: PDFPageProxy,
  spansOf: ReturnType<typeof actualTexts>,
): Promise<Page> {
  const { width, height } = page.getViewport({ scale: 1 });
  const fragments = await fragmentsOf(page, () => spansOf(page.ref?.num ?? 0));
  return { lines: linesOf(fragments), height, isSlide: width > height };
}

function refuseIfUnreadable(pageTexts: string[]): void {
  const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const whole = pageTexts.join('');
  if (count(whole, /[\p{Cc}\p{Co}\uFDD0\uFFFD]/gu) > whole.length / 4) {
    throw new Problem(
      'invalid',
      'Its fonts do not say which letters they draw. Export it again, or run OCR on it.',
    );
  }
  const withText = pageTexts.filter((text) => count(text, /\p{L}/gu) >= 10);
  if (withText.length <= pageTexts.length / 10) {
    throw new Problem('invalid', SCANNED);
  }
}

const MARGIN = 0.12;

function pageSections(pages: Page[]): Reading {
  const bodySize = usualSize(pages.flatMap(({ lines }) => lines));
  // Slide titles are in the margin too, but they are larger than the text.
  const inMargin = ({ y, size }: Line, height: number): boolean =>
    (y < MARGIN * height && size <= 1.05 * bodySize) || y > (1 - MARGIN) * height;
  const marginTexts = pages.map(({ lines, height }) =>
    lines.filter((line) => inMargin(line, height)).map(({ text }) => text),
  );
  const recurs = recurring(marginTexts, 0);
  const isFurniture = (text: string): boolean =>
    recurs(text) || /^(page )?\d+( ?(\/|of) ?\d+)?$/i.test(text);
  const sections = pages.map(({ lines, height, isSlide }, position) => {
    const body = lines.filter((line) => !(inMargin(line, height) && isFurniture(line.text)));
    if (body.at(-1)?.text === String(position + 1)) body.pop();
    const blocks = pageBlocks(body, bodySize);
    const title = isSlide ? blocks.find(isHeading)?.replace(/^#+ /, '') : undefined;
    return { place: `page ${position + 1}`, title, blocks };
  });
  const textless = sections.flatMap(({ blocks }, at) => (blocks.length === 0 ? at + 1 : []));
  return {
    sections: withStrayDigitsMarked(withoutBuildUps(sections)).map(withMisspeltScriptsMarked),
    notices: textless.length > 0 ? [noticeOf(textless, pages.length)] : [],
  };
}

const noticeOf = (textless: number[], total: number): string =>
  `No text on ${textless.length} of its ${total} pages (${someOf(textless)}). Pictures are not read: run OCR on it if these hold words.`;
