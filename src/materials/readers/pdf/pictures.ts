// Draws the pages that their text does not do justice to, and parts of them.
import { fileURLToPath } from 'node:url';
import {
  getDocument,
  OPS,
  type PDFDocumentProxy,
  type PDFPageProxy,
} from 'pdfjs-dist/legacy/build/pdf.mjs';
import { messageOf, Problem } from '../../../domain/problem.js';
import { OPTIONS } from './index.js';

/** Left, top, right and bottom, as shares of the page. */
export type Box = [number, number, number, number];

export interface PagePicture {
  page: number;
  /** A JPEG. */
  bytes: Uint8Array;
}

const LONGEST_SIDE = 1400;
const LONGEST_FIGURE_SIDE = 1000;
const MOST_PIXELS_DECODED = 50_000_000;
const JPEG_QUALITY = 85;
/** More strokes than the plainest page has: a table's rules, a fraction's bar, a drawing. */
const TELLING_STROKES = 4;
const MATHS_FONT = /math|cm(?:mi|ex)\d/i;
const PICTURES = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];

const folder = (name: string): string =>
  `${fileURLToPath(new URL(name, import.meta.resolve('pdfjs-dist/package.json')))}/`;

async function withPdf<T>(
  bytes: Uint8Array,
  use: (pdf: PDFDocumentProxy) => Promise<T>,
): Promise<T> {
  const loading = getDocument({
    ...OPTIONS,
    data: new Uint8Array(bytes),
    maxImageSize: MOST_PIXELS_DECODED,
    useSystemFonts: false,
    standardFontDataUrl: folder('standard_fonts'),
    wasmUrl: folder('wasm'),
  });
  try {
    return await use(await loading.promise);
  } catch (error) {
    throw new Problem(
      'invalid',
      `Its pages could not be drawn (${messageOf(error).slice(0, 120)}).`,
    );
  } finally {
    await loading.destroy();
  }
}

interface CanvasFactory {
  create(
    width: number,
    height: number,
  ): {
    canvas: { toBuffer(type: 'image/jpeg', quality: number): Uint8Array };
  };
}

async function draw(
  pdf: PDFDocumentProxy,
  number: number,
  box: Box,
  longest: number,
): Promise<Uint8Array> {
  const page = await pdf.getPage(number);
  const whole = page.getViewport({ scale: 1 });
  const [left, top, right, bottom] = box;
  const [width, height] = [(right - left) * whole.width, (bottom - top) * whole.height];
  const scale = longest / Math.max(width, height);
  const [offsetX, offsetY] = [-left * whole.width * scale, -top * whole.height * scale];
  const { canvas } = (pdf.canvasFactory as CanvasFactory).create(
    Math.ceil(width * scale),
    Math.ceil(height * scale),
  );
  const viewport = page.getViewport({ scale, offsetX, offsetY });
  await page.render({ canvas: canvas as never, viewport }).promise;
  page.cleanup();
  return canvas.toBuffer('image/jpeg', JPEG_QUALITY);
}

interface Survey {
  text: string;
  pictures: number;
  strokes: number;
  hasMaths: boolean;
}

async function survey(page: PDFPageProxy): Promise<Survey> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const { items } = await page.getTextContent();
  const texts = items.filter((item) => 'str' in item);
  const fonts = [...new Set(texts.map(({ fontName }) => fontName))].map((id) =>
    page.commonObjs.has(id) ? (page.commonObjs.get(id) as { name?: string }).name : '',
  );
  page.cleanup();
  return {
    text: texts
      .map(({ str }) => str)
      .join('')
      .replace(/\P{L}/gu, ''),
    pictures: fnArray.filter((operator) => PICTURES.includes(operator)).length,
    strokes: fnArray.filter(
      (operator, at) =>
        operator === OPS.constructPath && (argsArray[at] as unknown[])[0] !== OPS.endPath,
    ).length,
    hasMaths: fonts.some((name) => MATHS_FONT.test(name ?? '')),
  };
}

/**
 * Up to `most` of the pages that are scanned or have formulas, tables or figures, and how many such
 * pages there are. Those that lose most as text are taken first.
 */
export function picturesOfPages(
  bytes: Uint8Array,
  most: number,
): Promise<{ pictures: PagePicture[]; found: number }> {
  return withPdf(bytes, async (pdf) => {
    const pages: Survey[] = [];
    for (let number = 1; number <= pdf.numPages; number++)
      pages.push(await survey(await pdf.getPage(number)));
    // What a fifth of the pages have at most is the template: a logo, a frame.
    const usual = (counts: number[]): number =>
      counts.length < 3 ? 0 : counts.toSorted((a, b) => a - b)[Math.floor(counts.length / 5)]!;
    const [logos, frame] = [
      usual(pages.map((one) => one.pictures)),
      usual(pages.map((one) => one.strokes)),
    ];
    const needs = pages.flatMap(({ text, pictures, strokes, hasMaths }, at) => {
      // A slide that is built up step by step is whole on its last page.
      const next = pages[at + 1];
      const isStep = text !== '' && next?.text.startsWith(text) && next.pictures >= pictures;
      const isScanned = text.length < 10 && pictures + strokes > 0;
      const need = [
        pictures > logos,
        strokes >= frame + TELLING_STROKES,
        hasMaths,
        isScanned,
      ].lastIndexOf(true);
      return need < 0 || (isStep && !isScanned) ? [] : { page: at + 1, need };
    });
    const chosen = needs.sort((left, right) => right.need - left.need).slice(0, most);
    const pictures = [];
    for (const { page } of chosen.sort((left, right) => left.page - right.page))
      pictures.push({ page, bytes: await draw(pdf, page, [0, 0, 1, 1], LONGEST_SIDE) });
    return { pictures, found: needs.length };
  });
}

/** A JPEG of each. */
export function picturesOfParts(
  bytes: Uint8Array,
  parts: { page: number; box: Box }[],
): Promise<Uint8Array[]> {
  return withPdf(bytes, async (pdf) => {
    const pictures = [];
    for (const { page, box } of parts)
      pictures.push(await draw(pdf, page, box, LONGEST_FIGURE_SIDE));
    return pictures;
  });
}
