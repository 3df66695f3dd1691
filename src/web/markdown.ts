import highlighter from 'highlight.js/lib/common';
import { LRUCache } from 'lru-cache';
import MarkdownIt from 'markdown-it';
import markdownItMath from 'markdown-it-math/no-default-renderer';
import { renderMaths } from './maths.js';

// Raw HTML stays text. Images and links are off: a question must not call on an outside host.
const markdown = new MarkdownIt({
  html: false,
  highlight: (code, language) =>
    highlighter.getLanguage(language) ? highlighter.highlight(code, { language }).value : '',
})
  .disable(['image', 'link', 'autolink', 'reference'])
  .use(markdownItMath, {
    inlineDelimiters: [['\\(', '\\)']],
    inlineAllowWhiteSpacePadding: true,
    blockDelimiters: [['\\[', '\\]']],
    inlineRenderer: (tex) => renderMaths(tex, false),
    blockRenderer: (tex) => renderMaths(tex, true),
  });

// A heading inside a passage or a question is not a heading of the page.
markdown.renderer.rules.heading_open = () => '<p><strong>';
markdown.renderer.rules.heading_close = () => '</strong></p>';

// A whole class asks for the same few questions at once.
const rendered = new LRUCache<string, string>({
  maxSize: 20_000_000,
  sizeCalculation: (html, text) => html.length + text.length + 100,
  // One line stays inline, so that "1. " or "- 3" is not a list.
  memoMethod: (text) =>
    /\n|^\\\[/.test(text) ? markdown.render(text) : markdown.renderInline(text),
});

/** Safe HTML for Markdown with TeX. */
export function renderMarkdown(text: string): string {
  return rendered.memo(text);
}

const CONTEXT_CHARACTERS = 280;

/** Safe HTML for a quotation, marked, with the sentences around it in its passage. */
export function renderQuotation(passage: string, quote: string): string {
  const start = passage.indexOf(quote);
  if (start < 0) return renderMarkdown(quote);
  const before = passage.slice(0, start);
  const after = passage.slice(start + quote.length);
  const lead =
    before.length <= CONTEXT_CHARACTERS
      ? before
      : `… ${/(?<=\. |\n).*/s.exec(before.slice(-CONTEXT_CHARACTERS))?.[0] ?? ''}`;
  const tail =
    after.length <= CONTEXT_CHARACTERS
      ? after
      : `${/.*(?:\.(?= )|(?=\n))/s.exec(after.slice(0, CONTEXT_CHARACTERS))?.[0] ?? ''} …`;
  // The marks are punctuation, so that emphasis right beside them still opens and closes.
  return markdown.render(`${lead}⸢${quote}⸣${tail}`).replace('⸢', '<mark>').replace('⸣', '</mark>');
}
