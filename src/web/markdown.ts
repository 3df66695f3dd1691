import highlighter from 'highlight.js/lib/common';
import MarkdownIt from 'markdown-it';
import markdownItMath from 'markdown-it-math/no-default-renderer';
import temml from 'temml';

const mathml = (displayMode: boolean) => (tex: string) =>
  temml.renderToString(tex, { displayMode, throwOnError: false, trust: false });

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
    inlineRenderer: mathml(false),
    blockRenderer: mathml(true),
  });

// A heading inside a passage or a question is not a heading of the page.
markdown.renderer.rules.heading_open = () => '<p><strong>';
markdown.renderer.rules.heading_close = () => '</strong></p>';

/** Safe HTML for Markdown with TeX. One line stays inline, so that "1. " or "- 3" is not a list. */
export function renderMarkdown(text: string): string {
  return /\n|^\\\[/.test(text) ? markdown.render(text) : markdown.renderInline(text);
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
