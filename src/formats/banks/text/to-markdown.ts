import MarkdownIt from 'markdown-it';
import markdownItMath from 'markdown-it-math/no-default-renderer';
import { escapeHtml } from '../../../domain/plain-text.js';
import { htmlToMarkdown, type HtmlContext } from './from-html.js';
import { looksLikeHtml } from './prepare-html.js';

/** The ways a bank writes text that is not Itemwise's own Markdown. */
export type ForeignMarkup = 'html' | 'plain' | 'moodle' | 'markdown';

const moodleMarkdown = new MarkdownIt({ html: true }).use(markdownItMath, {
  inlineDelimiters: [
    ['\\(', '\\)'],
    ['$$', '$$'],
  ],
  inlineAllowWhiteSpacePadding: true,
  blockDelimiters: [['\\[', '\\]']],
  inlineRenderer: (tex, { markup }) =>
    markup === '$$' ? `$$${escapeHtml(tex)}$$` : `\\(${escapeHtml(tex)}\\)`,
  blockRenderer: (tex) => `<p>\\[${escapeHtml(tex)}\\]</p>`,
});

/** Lines and their indentation are kept, as they may be code or verse. */
const plainToHtml = (text: string): string =>
  escapeHtml(text)
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '    ').replaceAll(' ', '&nbsp;'))
    .replaceAll('\n', '<br>');

const AS_HTML: Record<ForeignMarkup, (text: string) => string> = {
  html: (text) => text,
  plain: plainToHtml,
  // Moodle's default: HTML in which a line ends where it was typed to.
  moodle: (text) =>
    looksLikeHtml(text)
      ? text.replace(
          /(?<!<\/?(?:br ?\/?|t\w+|[ou]l|li)>)\n(?!\s{0,40}<\/?(?:t\w+|[ou]l|li)\b)/g,
          '<br>',
        )
      : plainToHtml(text),
  markdown: (text) => moodleMarkdown.render(text),
};

export const toMarkdown = (text: string, markup: ForeignMarkup, around: HtmlContext): string =>
  htmlToMarkdown(AS_HTML[markup](text.trim()), around);
