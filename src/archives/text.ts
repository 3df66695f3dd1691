import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { chardet } from 'jschardet';
import { Problem } from '../domain/problem.js';

/** One accented name is too little to tell Windows' other code pages from its Western one. */
const ENCODINGS = ['utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'windows-1252'];

/** What bytes that are no text, or another alphabet's code page, look like when read as Western. */
const GARBLED = /[\0\uFFFD\x80-\x9f]|[\xa1-\xff]{4}|[a-z][£¥¯³¹¼¾¿][a-z]/;

/**
 * The product's one way from bytes to text: UTF-8, UTF-16 or Windows-1252, with lines ended by \n.
 * HTML and XML may declare another encoding. In other text, a declaration is only being quoted.
 */
export function decodeText(bytes: Uint8Array, kind: 'text' | 'markup' = 'text'): string {
  // UTF-16 can pass for UTF-8, but for its zero bytes.
  const { encoding } =
    isUtf8(bytes) && !bytes.includes(0)
      ? { encoding: 'utf-8' }
      : chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 });
  const text = decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
    defaultEncoding: encoding ?? 'utf-8',
    maxBytes: kind === 'markup' ? 1024 : 3,
  }).replace(/\r\n?/g, '\n');
  const fault = text.search(isUtf8(bytes) ? /\0/ : GARBLED);
  if (fault < 0) return text;
  const line = text.slice(0, fault).split('\n').length;
  throw new Problem(
    'invalid',
    `Line ${line} is not text that Itemwise can read. Save the file as UTF-8.`,
  );
}
