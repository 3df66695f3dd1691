// Characters that act on the text around them, where text from outside is shown to a person.

const DIRECTION = '\u202a-\u202e\u2066-\u2069';
const CLOSED = `[\u202a\u202b][^<\n${DIRECTION}]*\u202c|[\u2066-\u2068][^<\n${DIRECTION}]*\u2069`;

const hasDirection = new RegExp(`[${DIRECTION}]`);
const inHtml = new RegExp(`<textarea[^]*?</textarea>|<[^>]*>|${CLOSED}|([${DIRECTION}])`, 'g');
const inText = new RegExp(`${CLOSED}|([${DIRECTION}])`, 'g');

const escaped = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * Drops the overrides and unclosed embeddings that would turn round the words or marks after a name.
 * Right-to-left text needs neither. What a form sends back is left whole.
 */
export function withoutStrayDirection(html: string): string {
  if (!hasDirection.test(html)) return html;
  return html.replace(inHtml, (match, stray?: string) => (stray ? '' : match));
}

/** For a terminal or an e-mail. Controls are spelled out as in JSON, so JSON keeps its meaning. */
export function printable(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]/gu, escaped)
    .replace(inText, (match, stray?: string) => (stray ? escaped(stray) : match));
}

export const escapeHtml = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
