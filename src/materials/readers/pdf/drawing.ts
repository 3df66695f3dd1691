// What only drawing a page reveals: its ruled lines, how wide each glyph is, and its real spaces.
import { OPS, type PDFPageProxy, Util } from 'pdfjs-dist/legacy/build/pdf.mjs';

/** A thin level line. `y` is measured down from the top of the page. */
export interface Rule {
  left: number;
  right: number;
  y: number;
}

export interface Glyph {
  unicode: string;
  /** In thousandths of the font's size. */
  width: number;
}

export interface Drawing {
  rules: Rule[];
  /** By font, in order. */
  glyphs: Map<string, Glyph[]>;
  /** For each span, the space drawn on either side of it, if any. Empty on a page that draws none. */
  spans: { before: string; after: string }[];
}

const MAX_THICKNESS = 2.5;

export async function drawingOf(page: PDFPageProxy): Promise<Drawing> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const rules: Rule[] = [];
  const glyphs = new Map<string, Glyph[]>();
  const spans: Drawing['spans'] = [];
  const marked: boolean[] = [];
  /** The last glyph, if it was outside a span. */
  let last: string | undefined;
  let drawsSpaces = false;
  let state = { matrix: page.getViewport({ scale: 1 }).transform, font: '' };
  const saved: (typeof state)[] = [];
  const transform = (matrix: unknown): void => {
    state = { ...state, matrix: Util.transform(state.matrix, matrix) as number[] };
  };

  function addIfRule([x0 = 0, y0 = 0, x1 = 0, y1 = 0]: Iterable<number>): void {
    const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0] = state.matrix;
    const xs = [a * x0 + c * y0 + e, a * x1 + c * y1 + e] as const;
    const ys = [b * x0 + d * y0 + f, b * x1 + d * y1 + f] as const;
    if (Math.abs(ys[0] - ys[1]) > MAX_THICKNESS || Math.abs(xs[0] - xs[1]) < MAX_THICKNESS) return;
    rules.push({ left: Math.min(...xs), right: Math.max(...xs), y: (ys[0] + ys[1]) / 2 });
  }

  for (const [position, operator] of fnArray.entries()) {
    const inputs = argsArray[position] as unknown[];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) {
      saved.push(state);
      if (operator === OPS.paintFormXObjectBegin && inputs[0]) transform(inputs[0]);
    } else if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) {
      state = saved.pop() ?? state;
    } else if (operator === OPS.transform) transform(inputs);
    else if (operator === OPS.setFont) state = { ...state, font: inputs[0] as string };
    else if (operator === OPS.constructPath && inputs[0] !== OPS.endPath && inputs[2]) {
      addIfRule(inputs[2] as Iterable<number>);
    } else if (operator === OPS.paintSolidColorImageMask) addIfRule([0, 0, 1, 1]);
    else if (operator === OPS.beginMarkedContent || operator === OPS.beginMarkedContentProps) {
      marked.push(inputs[0] === 'Span');
      if (marked.at(-1)) spans.push({ before: last === ' ' ? ' ' : '', after: '' });
    } else if (operator === OPS.endMarkedContent) marked.pop();
    else if (operator === OPS.showText) {
      const drawn = glyphs.get(state.font) ?? [];
      for (const glyph of inputs[0] as (Glyph | number)[]) {
        if (typeof glyph !== 'object') continue;
        drawn.push(glyph);
        const outside = marked.at(-1) ? undefined : glyph.unicode;
        if (outside === ' ' && last === undefined && spans.length > 0) spans.at(-1)!.after = ' ';
        drawsSpaces ||= outside === ' ';
        last = outside;
      }
      glyphs.set(state.font, drawn);
    }
  }
  return { rules, glyphs, spans: drawsSpaces ? spans : [] };
}
