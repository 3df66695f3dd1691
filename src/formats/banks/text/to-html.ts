import { escapeHtml } from '../../../domain/plain-text.js';
import { type Markdown, questionMarkdown, renderWith } from '../../markdown.js';

export const escapeAttribute = (text: string): string => escapeHtml(text).replaceAll('"', '&quot;');

/** Keeps an LMS from taking literal text for a formula: MathJax looks within one element only. */
const literal = (text: string): string =>
  escapeHtml(text).replace(/\\(?=[([])|\$(?=\$)/g, '<span>$&</span>');

export const delimitedTex = (tex: string, display: boolean): string =>
  display ? `\\[${tex}\\]` : `\\(${tex}\\)`;

/** Makes the function that writes a question's text as HTML for an LMS. */
export function htmlWriter(
  addressOf: (image: string) => string,
  formula = (tex: string, display: boolean): string => escapeHtml(delimitedTex(tex, display)),
): (text: string) => string {
  const markdown: Markdown = questionMarkdown((tex, display) =>
    display ? `<p>${formula(tex.trim(), true)}</p>` : formula(tex, false),
  );
  const { renderer } = markdown;
  renderer.rules.text = (tokens, at) => literal(tokens[at]!.content);
  // Canvas strips `s`, and neither LMS rules a table unless it asks.
  renderer.rules.s_open = () => '<del>';
  renderer.rules.s_close = () => '</del>';
  renderer.rules.table_open = () => '<table border="1" cellpadding="4">\n';
  renderer.rules.softbreak = () => ' ';
  renderer.rules.hardbreak = () => '<br>';
  renderer.rules.image = (tokens, at, options, env) => {
    const token = tokens[at]!;
    const address = addressOf(String(token.attrGet('src')).slice('image:'.length));
    const alt = renderer.renderInlineAsText(token.children ?? [], options, env);
    return `<img src="${address}" alt="${escapeAttribute(alt)}">`;
  };
  return (text) => renderWith(markdown, text).trim();
}
