import {
  fenced,
  inlineMarkdown,
  LIST_MARKER,
  markdownTable,
  type Run,
  withListMarker,
} from '../../passages/inline.js';
import type { Line } from './lines.js';

/** A page's lines as paragraphs, headings, list items, tables and code. */
export function pageBlocks(lines: Line[], bodySize: number): string[] {
  const groups: { kind: Kind; lines: Line[] }[] = [];
  const spacing = usualSpacing(lines);
  for (const [position, line] of lines.entries()) {
    const [before, after] = [lines[position - 1], lines[position + 1]];
    const kind = kindOf(line, [before, after]);
    const group = groups.at(-1);
    const joins =
      before &&
      group?.kind === kind &&
      (kind === 'prose'
        ? continues(before, line, spacing, lines.slice(Math.max(0, position - 4), position + 4))
        : line.y > before.y);
    if (joins) group.lines.push(line);
    else groups.push({ kind, lines: [line] });
  }
  return groups.map(({ kind, lines: grouped }) => {
    if (kind === 'table')
      return markdownTable(grouped.map(({ cells }) => cells.map(inlineMarkdown)));
    return kind === 'code' ? code(grouped) : paragraph(grouped, bodySize);
  });
}

type Kind = 'prose' | 'table' | 'code';

const inkedRuns = ({ cells }: Line): Run[] => cells.flat().filter(({ text }) => text.trim() !== '');

function kindOf(line: Line, neighbours: (Line | undefined)[]): Kind {
  if (inkedRuns(line).every((run) => run.code) && !/(\p{L}+,? ){7}/u.test(line.text)) return 'code';
  const columns = (row?: Line): number =>
    !row || LIST_MARKER.test(row.text) ? 0 : row.cells.length;
  const isRow = columns(line) > 1 && neighbours.some((row) => columns(row) === columns(line));
  return isRow ? 'table' : 'prose';
}

/** The distance between wrapped lines, in font sizes. Double-spaced pages have a wide one. */
function usualSpacing(lines: Line[]): number {
  const steps = lines
    .flatMap((line, position) => {
      const next = lines[position + 1];
      return next && next.y > line.y && /^\p{Ll}/u.test(next.text)
        ? [(next.y - line.y) / line.size]
        : [];
    })
    .sort((left, right) => left - right);
  return Math.min(2.4, steps[Math.floor(steps.length / 2)] ?? 1.4);
}

function continues(above: Line, line: Line, spacing: number, nearby: Line[]): boolean {
  if (LIST_MARKER.test(line.text) || Math.abs(line.size - above.size) > line.size / 10)
    return false;
  if (above.cells.length > 2 || line.cells.length > 2) return false;
  const unfinished = !/[.!?:。]["”)]?$/.test(above.text);
  const runsOn = unfinished && /^\p{Ll}/u.test(line.text);
  const step = (line.y - above.y) / line.size;
  // A sentence may go on at the top of the next column.
  if (step < 0) return runsOn && above.text.length > 30 && line.left > above.right;
  if (step > 1.15 * spacing + 0.05 || line.left > above.right) return false;
  if (runsOn) return true;
  const firstWord = /^\S{1,15}/.exec(line.text)?.[0] ?? '';
  const wordWidth = ((line.right - line.left) * (firstWord.length + 2)) / line.text.length;
  const column = nearby.filter(({ left }) => Math.abs(left - line.left) < 3 * line.size);
  const endedEarly = above.right + wordWidth < Math.max(...column.map(({ right }) => right));
  const indented =
    !unfinished && line.left > above.left + line.size && !LIST_MARKER.test(above.text);
  return !endedEarly && !indented && (above.text.length > 25 || unfinished);
}

function code(lines: Line[]): string {
  const margin = lines.reduce((least, { left }) => Math.min(least, left), Infinity);
  const indent = ({ left, size }: Line): string =>
    ' '.repeat(Math.min(24, Math.round((left - margin) / (0.6 * size)) || 0));
  return fenced(lines.map((line) => indent(line) + line.text).join('\n'));
}

function paragraph(lines: Line[], bodySize: number): string {
  const runs: Run[] = [];
  for (const line of lines) {
    while (runs.at(-1)?.text.trim() === '') runs.pop();
    const last = runs.at(-1);
    if (last && /\p{Ll}[-‐]$/u.test(last.text) && /^\p{Ll}/u.test(line.text)) {
      runs.splice(-1, 1, { ...last, text: last.text.slice(0, -1) });
    } else if (
      last &&
      !/(\S[-‐]|[\u0E00-\u0EFF\u3000-\u30FF\u4E00-\u9FFF\uFF00-\uFF60])$/.test(last.text)
    ) {
      runs.push({ text: ' ' });
    }
    // Prose set in a typewriter face is not code.
    const typed = inkedRuns(line).every((run) => run.code);
    for (const cell of line.cells) {
      runs.push(...cell.map((run) => (typed ? { ...run, code: false } : run)), { text: ' ' });
    }
  }
  const text = lines.map((line) => line.text).join(' ');
  const [first] = runs;
  if (first && withListMarker(text) !== text) {
    const rest = withListMarker(`${first.text} `).slice(2, -1);
    return `- ${inlineMarkdown([{ ...first, text: rest }, ...runs.slice(1)])}`;
  }
  const large = lines.every(({ size }) => size >= 1.15 * bodySize);
  if (!large || text.length > 120 || !/\p{L}{2}/u.test(text)) return inlineMarkdown(runs);
  return `## ${inlineMarkdown(runs.map((run) => ({ ...run, bold: false })))}`;
}
