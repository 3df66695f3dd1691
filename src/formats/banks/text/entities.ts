import { Parser } from 'htmlparser2';

/** Text with its HTML entities spelled out. Anything like a tag stays as it is. */
export function decodeEntities(html: string): string {
  if (!html.includes('&')) return html;
  let text = '';
  new Parser({ ontext: (piece) => void (text += piece) }).end(html.replaceAll('<', '&lt;'));
  return text;
}
