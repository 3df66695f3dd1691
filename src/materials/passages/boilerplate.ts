import type { Section } from './sections.js';

const NOTICE =
  /^\W*(©|copyright (©|\(c\)|\d{4}))|all rights reserved|\bth(is|ese) \w+ (is|are) (copyright|(licensed|(made )?available) under)/i;

/** A copyright or licence line. */
export const isNotice = (block: string): boolean => block.length < 500 && NOTICE.test(block);

const bare = (line: string): string => line.replace(/[\s*]+/g, '');

/** Drops each slide that the next repeats in full: the steps by which a list is revealed. */
export function withoutBuildUps(sections: Section[]): Section[] {
  return sections.filter(({ blocks }, position) => {
    const next = bare(sections[position + 1]?.blocks.join('') ?? '');
    return !blocks.flatMap((block) => block.split('\n')).every((line) => next.includes(bare(line)));
  });
}

/** Tells which lines recur, but for their numbers, on at least `share` of the pages and on three. */
export function recurring(pages: string[][], share: number): (line: string) => boolean {
  const shape = (line: string): string => bare(line).replace(/\d+|[ivx]+$/g, '0');
  const counts = new Map<string, number>();
  for (const lines of pages) {
    for (const key of new Set(lines.map(shape))) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return (line) => (counts.get(shape(line)) ?? 0) >= Math.max(3, share * pages.length);
}

/** Drops the course name, date or slide number typed on most slides. */
export function withoutRepeatedBlocks(sections: Section[]): Section[] {
  const recurs = recurring(
    sections.map(({ blocks }) => blocks),
    0.6,
  );
  const isFooter = (block: string): boolean =>
    /^[^#|`\n][^\n]{0,120}$/.test(block) && recurs(block);
  return sections.map((section) => ({
    ...section,
    blocks: section.blocks.filter((block) => !isFooter(block)),
  }));
}

const BOLD = /(?<![\\*])(\*?)\*\*(?=\S)([^\n]+?)\*\*(\*?)/g;

/** In a document set mostly in bold, bold marks nothing out. */
export function withoutBodyBold(sections: Section[]): Section[] {
  const text = sections.flatMap(({ blocks }) => blocks).join('\n');
  const bold = text.length - text.replace(BOLD, '').length;
  if (text.length < 500 || bold < 0.6 * text.length) return sections;
  return sections.map((section) => ({
    ...section,
    blocks: section.blocks.map((block) =>
      block.startsWith('```') ? block : block.replace(BOLD, '$1$2$3'),
    ),
  }));
}
