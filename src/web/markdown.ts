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
