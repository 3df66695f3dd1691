import { decodeText } from '../../../archives/text.js';
import { htmlBlocks, parseHtml } from '../../passages/html-blocks.js';
import { MARKS } from '../../passages/marks.js';
import { type Section, sectionsByHeading, slideSections } from '../../passages/sections.js';
import { Macros } from './macros.js';
import { latexToHtml } from './to-html.js';
import { tokenise } from './tokens.js';

/** Commands that belong before `\begin{document}`. */
const PREAMBLE = /^[^%\n]*\\(documentclass|usepackage|Provides(Package|Class)|usetheme)\b/m;

/** LaTeX and Beamer. An included file lends only its definitions: its text is its own document. */
export function readLatex(source: string, macroFiles: Uint8Array[]): Section[] {
  if (PREAMBLE.test(source) && !/\\begin\s*\{document\}/.test(source)) return [];
  const macros = new Macros();
  for (const bytes of macroFiles) latexToHtml(tokenise(decodeText(bytes)), macros);
  const page = parseHtml(latexToHtml(tokenise(source), macros));
  const frames = page.querySelectorAll('section');
  if (frames.length === 0) return sectionsByHeading(htmlBlocks(page));
  const slides = slideSections(
    frames.map((frame, position) => ({ number: position + 1, blocks: htmlBlocks(frame) })),
  );
  // Whole slides may have been left out, and no slide then holds the mark.
  for (const frame of frames) frame.remove();
  const leftOut = page.textContent.includes(MARKS.branch);
  return leftOut ? [...slides, { place: 'between slides', blocks: [MARKS.branch] }] : slides;
}
