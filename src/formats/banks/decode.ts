import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { Problem } from '../../domain/problem.js';

/** How far in a byte order mark, or an XML declaration, may name the encoding. */
const NAMED_WITHIN = { text: 3, xml: 100 };

const decoded = (bytes: Uint8Array, maxBytes: number): string =>
  decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
    defaultEncoding: 'utf-8',
    maxBytes,
  });

export function decodeText(bytes: Uint8Array, kind: keyof typeof NAMED_WITHIN = 'text'): string {
  const text = decoded(bytes, NAMED_WITHIN[kind]).replace(/\r\n?/g, '\n');
  const fault = text.search(isUtf8(bytes) ? /\0/ : /[\0\uFFFD]/);
  if (fault < 0) return text;
  const line = text.slice(0, fault).split('\n').length;
  throw new Problem('invalid', `Line ${line} is not UTF-8 text. Save the file as UTF-8.`);
}

/** XML allows no space before its declaration and no control characters, but exports have both. */
export const decodeXml = (bytes: Uint8Array): string =>
  decodeText(bytes, 'xml')
    .replace(/^(\s*)<\?xml[^>]*>/, '$1')
    .replace(/(?![\t\n\x7F-\x9F])\p{Cc}/gu, ' ');

/** The name of the first element, if the bytes begin as XML does. */
export function rootOf(bytes: Uint8Array): string {
  const start = decoded(bytes.subarray(0, 16_384), NAMED_WITHIN.xml).trimStart();
  if (!start.startsWith('<')) return '';
  return /<(?:\w+:)?([a-z][\w-]*)/i.exec(start.replace(/<!--[^]*?(-->|$)/g, ''))?.[1] ?? '';
}
