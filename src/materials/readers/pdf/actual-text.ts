// Scripts such as Hindi and Thai draw several letters as one glyph, or out of order. Browsers and
// LibreOffice then write the real letters beside the glyphs, as "ActualText". PDF.js reports where
// these spans are but not what they say, so that is read from the page's own drawing commands.
import { inflateSync } from 'node:zlib';
import { MEGABYTE } from '../../../domain/sizes.js';

const MAX_STREAM_BYTES = 20 * MEGABYTE;
const MAX_STREAMS_A_PAGE = 200;
const SPAN_OR_FORM = /\/Span\s*<<([^]{0,2000}?)>>\s*BDC|\/([\w.-]{1,40})\s+Do\b/g;
const ACTUAL_TEXT = /\/ActualText\s*(?:<FEFF([\dA-F]*)|\(((?:[ -'*-[\]-~]|\\[()\\])*)\))/i;

function textOf(properties: string): string | null {
  const [, hex, literal] = ACTUAL_TEXT.exec(properties) ?? [];
  if (hex !== undefined) return new TextDecoder('utf-16be').decode(Buffer.from(hex, 'hex'));
  return literal?.replace(/\\(.)/g, '$1') ?? null;
}

/**
 * For the page with a given object number, what each of its spans says, or null for one that does
 * not. A page that is encrypted or packed with other objects gives none.
 */
export function actualTexts(bytes: Uint8Array): (page: number) => (string | null)[] {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let starts: Map<number, number> | undefined;

  function object(number: number): { head: string; data?: Buffer } {
    starts ??= new Map(
      Array.from(file.toString('latin1').matchAll(/(?<!\d)(\d{1,9}) 0 obj/g), (found) => [
        Number(found[1]),
        found.index,
      ]),
    );
    const start = starts.get(number) ?? file.length;
    const opening = file.toString('latin1', start, start + 20_000);
    const end = /endobj|stream\r?\n/.exec(opening);
    const head = opening.slice(0, end?.index);
    if (!end || end[0] === 'endobj') return { head };
    const from = start + end.index + end[0].length;
    return { head, data: file.subarray(from, file.indexOf('endstream', from)) };
  }

  return (page) => {
    let streamsLeft = MAX_STREAMS_A_PAGE;
    function spans(number: number, resources: string): (string | null)[] {
      const { head, data } = object(number);
      if (!data || /\/Subtype\s*\/Image/.test(head) || streamsLeft-- <= 0) return [];
      const commands = head.includes('/FlateDecode')
        ? inflateSync(data, { maxOutputLength: MAX_STREAM_BYTES })
        : data;
      const names = head + resources;
      return [...commands.toString('latin1').matchAll(SPAN_OR_FORM)].flatMap(
        ([, properties, form]) => {
          if (properties !== undefined) return textOf(properties);
          return spans(Number(new RegExp(`/${form} (\\d+) 0 R`).exec(names)?.[1]), resources);
        },
      );
    }
    const { head } = object(page);
    const contents = /\/Contents\s*(\[[^\]]*\]|\d+ 0 R)/.exec(head)?.[1] ?? '';
    try {
      return [...contents.matchAll(/(\d{1,9}) 0 R/g)].flatMap(([, number]) =>
        spans(Number(number), head),
      );
    } catch {
      // PDF.js has read the page all the same, and its spans will be marked.
      return [];
    }
  };
}
