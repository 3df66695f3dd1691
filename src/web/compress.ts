import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import type { Response } from 'express';

/** A shorter reply arrives in the first round trip as it is. */
const SHORTEST = 10_000;

const ENCODERS: Record<string, (text: string) => Promise<Buffer>> = {
  // The default quality is meant for files that are compressed once, and is far slower.
  br: (text) =>
    promisify(brotliCompress)(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } }),
  gzip: promisify(gzip),
};

/**
 * Sends text, compressed on another thread if it is long. Only for a session's addresses: no other
 * site knows those, so none can have a browser fetch them and learn a secret from their sizes.
 */
export async function sendCompressed(response: Response, text: string): Promise<void> {
  const accepted = (name: string): boolean => response.req.acceptsEncodings(name) === name;
  const encoding = text.length >= SHORTEST && Object.keys(ENCODERS).find(accepted);
  if (!encoding) return void response.send(text);
  const bytes = await ENCODERS[encoding]!(text);
  response.vary('Accept-Encoding').set('Content-Encoding', encoding).send(bytes);
}
