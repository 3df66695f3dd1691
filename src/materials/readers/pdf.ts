import { fileURLToPath } from 'node:url';
import { getDocumentProxy } from 'unpdf';
import { Problem } from '../../domain/problem.js';
import { passwordProtected } from '../../archives/zip.js';
import { recurring, withoutBuildUps } from '../passages/boilerplate.js';
import { MONOSPACED } from '../passages/inline.js';
import { isHeading, type Reading } from '../passages/sections.js';
import { pageBlocks } from './pdf-blocks.js';
import { withLigaturesRestored } from './pdf-ligatures.js';
import { type Fragment, type Line, linesOf, usualSize } from './pdf-lines.js';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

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

const OPTIONS = {
  maxImageSize: 1, // No picture is worth decoding.
  // East Asian PDFs often name a character map without embedding it. PDF.js wants a plain path.
  cMapUrl: fileURLToPath(new URL('cmaps', import.meta.resolve('pdfjs-dist/package.json'))) + '/',
};

export async function readPdf(bytes: Uint8Array): Promise<Reading> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), OPTIONS).catch((error: Error) => {
    throw error.name === 'PasswordException' ? passwordProtected() : error;
  });
  try {
    const fonts = new Map<string, string>();
    const pages = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      pages.push(await pageLines(pdf, number, fonts));
    }
    refuseIfUnreadable(pages.map(({ lines }) => lines.map(({ text }) => text).join('')));
    return pageSections(pages);
  } finally {
    await pdf.loadingTask.destroy();
  }
}

interface Page {
  lines: Line[];
  height: number;
  isSlide: boolean;
}

async function pageLines(pdf: Pdf, number: number, fonts: Map<string, string>): Promise<Page> {
  const page = await pdf.getPage(number);
  const viewport = page.getViewport({ scale: 1 });
  const items = (await page.getTextContent()).items.filter((item) => 'str' in item);
  // Only a font's name tells bold and italic, and only drawing a page reveals the name.
  const unseen = new Set(items.map(({ fontName }) => fontName).filter((id) => !fonts.has(id)));
  if (unseen.size > 0) await page.getOperatorList();
  for (const id of unseen) {
    const font = (page.commonObjs.has(id) ? page.commonObjs.get(id) : {}) as { name?: string };
    fonts.set(id, font.name?.replace(/^[A-Z]{6}\+/, '') ?? '');
  }
  page.cleanup();
  const fragments = items.map(({ str, transform, width, fontName, dir }): Fragment => {
    const [, , slant = 0, rise = 0, left = 0, bottom = 0] = transform as number[];
    const [x = 0, y = 0] = viewport.convertToViewportPoint(left, bottom) as number[];
    const font = fonts.get(fontName) ?? '';
    return {
      text: str,
      x,
      y,
      width,
      size: Math.hypot(slant, rise),
      rightToLeft: dir === 'rtl',
      bold: /bold|black|heavy|demi|-medi(?!um)|(cm|sf|ec)(ss)?bx/i.test(font),
      italic: /ital|oblique|-\w*it$|(cm|sf|ec)(bx)?(ti|sl|ssi)/i.test(font) && !/math/i.test(font),
      code: MONOSPACED.test(font),
    };
  });
  const { width, height } = viewport;
  return { lines: linesOf(fragments), height, isSlide: width > height };
}

function refuseIfUnreadable(pageTexts: string[]): void {
  const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const whole = pageTexts.join('');
  if (count(whole, /[\p{Cc}\p{Co}\uFFFD]/gu) > whole.length / 4) {
    throw new Problem(
      'invalid',
      'Its fonts do not say which letters they draw. Export it again, or run OCR on it.',
    );
  }
  const withText = pageTexts.filter((text) => count(text, /\p{L}/gu) >= 10);
  if (withText.length <= pageTexts.length / 10) {
    throw new Problem(
      'invalid',
      'Scanned: its pages are pictures, with next to no text. Run OCR on it, or add the original.',
    );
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
    sections: withLigaturesRestored(withoutBuildUps(sections)),
    notice: textless.length > 0 ? noticeOf(textless, pages.length) : undefined,
  };
}

const MAX_PAGES_NAMED = 10;

function noticeOf(textless: number[], total: number): string {
  const named = textless.slice(0, MAX_PAGES_NAMED).join(', ');
  const more = textless.length > MAX_PAGES_NAMED ? ' and more' : '';
  return `No text on ${textless.length} of its ${total} pages (${named}${more}). Pictures are not read: run OCR on it if these hold words.`;
}
