import { decodeBuffer } from 'encoding-sniffer';
import { Problem } from '../../domain/problem.js';
import { escapeMarkdown, LIST_MARKER, withListMarker } from '../passages/inline.js';
import { type Section, sectionsByHeading } from '../passages/sections.js';

/** UTF-8, or the encoding that a byte order mark or an HTML page declares. */
export function decodeText(bytes: Uint8Array): string {
  const text = decodeBuffer(Buffer.from(bytes), { defaultEncoding: 'utf-8' });
  const unreadable = text.length - text.replaceAll('\uFFFD', '').replaceAll('\0', '').length;
  if (unreadable > text.length / 1000) {
    throw new Problem('invalid', 'Not text in UTF-8. Save it again with the encoding UTF-8.');
  }
  return text.replace(/\r\n?/g, '\n');
}

/** A line shorter than this was ended by its author, not by wrapping. */
const WRAPPED_LENGTH = 50;

export function readText(text: string): Section[] {
  const blocks = text.split(/\n\s*\n/).map((paragraph) => {
    const underlined = /^(.{1,100})\n[=-]{3,}$/.exec(paragraph.trim());
    if (underlined) return `## ${escapeMarkdown(underlined[1] ?? '')}`;
    const lines: string[] = [];
    let wrapped = false;
    for (const line of paragraph.split('\n').map((raw) => raw.trim().replace(/\s+/g, ' '))) {
      const continues = wrapped && !LIST_MARKER.test(line) && !/^[^.:]{1,40}: /.test(line);
      lines.push(continues ? `${lines.pop()} ${line}` : line);
      wrapped = line.length >= WRAPPED_LENGTH && line.length <= 2 * WRAPPED_LENGTH;
    }
    return lines.map((line) => withListMarker(escapeMarkdown(line))).join('\n\n');
  });
  return sectionsByHeading(blocks);
}
