// Questions are stored as Markdown. What is typed as plain text is escaped, so that it stays as typed.
import { escapeText, settle } from '../../formats/banks/text/escapes.js';
import { questionMarkdown, renderWith } from '../../formats/markdown.js';

/** Code and maths that stand on lines of their own. */
const BLOCK = /(\n?^```[^]*?\n```$\n?|\n?^\\\[[^]*?\\\]$\n?)/m;
/** Maths, code, images, gaps and variables work in plain text too. */
const INLINE =
  /(\\\([^\n]*?\\\)|`[^`\n]+`|!\[(?:\\.|[^\\[\]\n])*\]\(image:[\w.]+\)|\[\[\d+\]\]|\{\{\w+\}\})/;
const ESCAPE = new RegExp(String.raw`${INLINE.source}|\\([\n!-/:-@[-\x60{-~])`, 'g');
const NO_BREAK_SPACE = '\u00a0';

/** Changes the stretches of text between those that a pattern's one group captures. */
const between = (text: string, pattern: RegExp, change: (stretch: string) => string): string =>
  text
    .split(pattern)
    .map((piece, at) => (at % 2 === 0 ? change(piece) : piece))
    .join('');

function escapeLines(text: string): string {
  const lines = text.split('\n').map((line) => {
    const indented = line
      .trimEnd()
      .replace(/^[ \t]+/, (indent) =>
        NO_BREAK_SPACE.repeat(indent.replaceAll('\t', '    ').length),
      );
    return between(indented, INLINE, escapeText);
  });
  return lines.join('\n').replace(/(?<=[^\n])\n(?=[^\n])/g, '\\\n');
}

export const fromPlain = (typed: string): string =>
  settle(between(typed, BLOCK, escapeLines), () => undefined);

export const asPlain = (markdown: string): string =>
  between(markdown, BLOCK, (text) =>
    text
      .replace(ESCAPE, (_, kept?: string, escaped?: string) => kept ?? escaped!)
      .replace(/^\u00a0+/gm, (indent) => ' '.repeat(indent.length)),
  );

const markdown = questionMarkdown((tex) => `<math>${tex}</math>`).set({ breaks: true });

/** Whether stored text can be edited as plain text without losing its formatting. */
export const isPlain = (text: string): boolean =>
  renderWith(markdown, fromPlain(asPlain(text))) === renderWith(markdown, text);

/** Between stored text and what the editor's boxes hold. */
export interface TextMode {
  shown: (stored: string) => string;
  stored: (typed: string) => string;
}

/** A box that was left alone gives back exactly the text that it was filled from. */
export function textMode(usesMarkdown: boolean, earlier: string[]): TextMode {
  if (usesMarkdown) return { shown: (text) => text, stored: (text) => text };
  const untouched = new Map(earlier.filter(isPlain).map((text) => [asPlain(text), text]));
  return { shown: asPlain, stored: (typed) => untouched.get(typed) ?? fromPlain(typed) };
}
