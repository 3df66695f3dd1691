import { decodeText } from '../../archives/text.js';

/** XML allows no space before its declaration and no control characters, but exports have both. */
export const decodeXml = (bytes: Uint8Array): string =>
  decodeText(bytes, 'markup')
    .replace(/^(\s*)<\?xml[^>]*>/, '$1')
    .replace(/(?![\t\n\x7F-\x9F])\p{Cc}/gu, ' ');

/** The name of the first element, if the bytes begin as XML does. Such names are ASCII in any encoding. */
export function rootOf(bytes: Uint8Array): string {
  const start = Buffer.from(bytes.subarray(0, 16_384).filter((byte) => byte > 0 && byte < 128))
    .toString()
    .trimStart();
  if (!start.startsWith('<')) return '';
  return /<(?:\w+:)?([a-z][\w-]*)/i.exec(start.replace(/<!--[^]*?(-->|$)/g, ''))?.[1] ?? '';
}
