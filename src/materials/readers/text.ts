import { escapeMarkdown, LIST_MARKER, withListMarker } from '../passages/inline.js';
import { type Section, sectionsByHeading } from '../passages/sections.js';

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
