import MarkdownIt from 'markdown-it';
import markdownItMath from 'markdown-it-math/no-default-renderer';
import { IMAGE_NAME } from '../domain/images.js';

export type Markdown = InstanceType<typeof MarkdownIt>;

const OWN_IMAGE = new RegExp(`^image:${IMAGE_NAME.source}$`);

/**
 * The Markdown that questions are written in. Raw HTML stays text, as do links and any image whose
 * address is not `image:<name>`: a question must not call on an outside host.
 */
export function questionMarkdown(maths: (tex: string, display: boolean) => string): Markdown {
  const markdown = new MarkdownIt({ html: false })
    .disable(['link', 'autolink', 'reference'])
    .use(markdownItMath, {
      inlineDelimiters: [['\\(', '\\)']],
      inlineAllowWhiteSpacePadding: true,
      blockDelimiters: [['\\[', '\\]']],
      inlineRenderer: (tex) => maths(tex, false),
      blockRenderer: (tex) => maths(tex, true),
    });
  markdown.validateLink = (address) => OWN_IMAGE.test(address);
  // An empty address is never put to `validateLink`.
  markdown.core.ruler.push('no_empty_image', ({ tokens }) => {
    for (const token of tokens.flatMap(({ children }) => children ?? [])) {
      if (token.type !== 'image' || token.attrGet('src')) continue;
      Object.assign(token, { type: 'text', content: `![${token.content}]()` });
    }
  });
  // A heading inside a passage or a question is not a heading of the page.
  markdown.renderer.rules.heading_open = () => '<p><strong>';
  markdown.renderer.rules.heading_close = () => '</strong></p>';
  return markdown;
}

/** Whether the text stays inline, as one line does so that "1. " or "- 3" is not a list. */
export const isInline = (text: string): boolean => !/\n|^\\\[/.test(text);

export const renderWith = (markdown: Markdown, text: string): string =>
  isInline(text) ? markdown.renderInline(text) : markdown.render(text);
