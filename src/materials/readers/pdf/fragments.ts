import type { PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { fromSymbolFont, isSymbolFont, UNREAD_SIGN } from '../../../domain/symbol-font.js';
import { MONOSPACED } from '../../passages/inline.js';
import { MARKS } from '../../passages/marks.js';
import { sharedGlyphRestorer } from './direction.js';
import { type Drawing, drawingOf } from './drawing.js';
import { withFractionsMarked } from './fractions.js';
import { ligatureRestorer } from './ligatures.js';
import type { Fragment } from './lines.js';

type Item = Awaited<ReturnType<PDFPageProxy['getTextContent']>>['items'][number];
type TextItem = Extract<Item, { str: string }> & Pick<Fragment, 'spaced'>;

/** The scripts of South and South-East Asia, whose glyphs are not one to a letter. */
const SHAPED = /[\u0900-\u109F\u1780-\u17FF]/;

const isSpan = (item: Item): boolean =>
  'type' in item && 'tag' in item && item.tag === 'Span' && item.type === 'beginMarkedContentProps';

/** An unknown sign stays private: at the start of a line it is a bullet, and elsewhere it is marked. */
const symbolOf = (sign: string, font: string): string =>
  fromSymbolFont(sign, font).replace(UNREAD_SIGN, '\uF0FF');

const isBlank = (item?: TextItem): boolean => item?.str.trim() === '';

/** Puts in each span's place the letters that it stands for. */
function withActualText(
  items: Item[],
  read: () => (string | null)[],
  { spans }: Drawing,
): TextItem[] {
  const spanCount = items.filter(isSpan).length;
  const stated = spanCount > 0 ? read() : [];
  const result: TextItem[] = [];
  const open: ({ start: number; number: number } | null)[] = [];
  let seen = 0;
  for (const item of items) {
    if ('str' in item) {
      // Beside glyphs that overlap, PDF.js sees spaces that are not there.
      if (!isBlank(item) || !result.at(-1)?.spaced) result.push(item);
    } else if (item.type !== 'endMarkedContent') {
      const span = isSpan(item) ? { start: result.length, number: seen++ } : null;
      // A span with an id belongs to the document's outline, and seldom stands for other letters.
      open.push(item.id && stated.length !== spanCount ? null : span);
    } else {
      const span = open.pop();
      const text = span && (stated.length === spanCount ? stated[span.number] : undefined);
      if (!span || text === null) continue;
      const inside = result.splice(span.start).filter(({ str }) => str !== '');
      const first = inside.find((one) => !isBlank(one)) ?? inside[0];
      if (!first) continue;
      const drawn = inside.map(({ str }) => str).join('');
      const str = text ?? (SHAPED.test(drawn) ? drawn + MARKS.letters : drawn);
      const sides = SHAPED.test(str) && spans.length === spanCount ? spans[span.number] : undefined;
      const right = Math.max(
        ...inside.map(({ transform, width }) => (transform[4] as number) + width),
      );
      if (inside[0] !== first && !sides) result.push(inside[0]!);
      result.push({
        ...first,
        str: sides ? sides.before + str + sides.after : str,
        width: right - (first.transform[4] as number),
        spaced: sides !== undefined,
      });
    }
  }
  return result;
}

/** A page's text with its place and style. */
export async function fragmentsOf(
  page: PDFPageProxy,
  spans: () => (string | null)[],
): Promise<Fragment[]> {
  const viewport = page.getViewport({ scale: 1 });
  const content = await page.getTextContent({ includeMarkedContent: true });
  if (!content.items.some((item) => 'str' in item)) return [];
  const drawing = await drawingOf(page);
  const { rules, glyphs } = drawing;
  const turners = new Map([...glyphs].map(([id, drawn]) => [id, sharedGlyphRestorer(drawn)]));
  for (const item of content.items) {
    if ('str' in item) item.str = turners.get(item.fontName)?.(item.str) ?? item.str;
  }
  const items = withActualText(content.items, spans, drawing);
  const fonts = new Map(
    [...new Set(items.map(({ fontName }) => fontName))].map((id) => {
      const loaded = (page.commonObjs.has(id) ? page.commonObjs.get(id) : {}) as { name?: string };
      const name = loaded.name?.replace(/^[A-Z]{6}\+/, '') ?? '';
      const whole = items.flatMap(({ fontName, str }) => (fontName === id ? str : [])).join('');
      return [id, { name, restore: ligatureRestorer(name, glyphs.get(id) ?? [], whole) }];
    }),
  );
  page.cleanup();
  const fragments = items.map(({ str, transform, width, fontName, spaced }): Fragment => {
    const [, , slant = 0, rise = 0, left = 0, bottom = 0] = transform as number[];
    const [x = 0, y = 0] = viewport.convertToViewportPoint(left, bottom) as number[];
    const { name: font, restore } = fonts.get(fontName)!;
    const signs = font === 'OpenSymbol' ? 'Symbol' : isSymbolFont(font) && font;
    return {
      text: restore(str)
        // A symbol font has no Latin letters. LibreOffice draws Symbol with its own OpenSymbol.
        .replace(/[a-zA-Z\uF020-\uF0FF]/g, (sign) => (signs ? symbolOf(sign, signs) : sign))
        .replace(/(?!\s)\p{Cc}/gu, MARKS.letters),
      x,
      y,
      width,
      spaced,
      size: Math.hypot(slant, rise),
      bold: /bold|black|heavy|demi|-medi(?!um)|(cm|sf|ec)(ss)?bx/i.test(font),
      italic: /ital|oblique|-\w*it$|(cm|sf|ec)(bx)?(ti|sl|ssi)/i.test(font) && !/math/i.test(font),
      code: MONOSPACED.test(font),
    };
  });
  return withFractionsMarked(fragments, rules);
}
