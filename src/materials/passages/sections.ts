import type { Passage } from '../../domain/passage.js';
import { plainText } from '../words.js';
import {
  isNotice,
  withoutBodyBold,
  withoutBuildUps,
  withoutRepeatedBlocks,
} from './boilerplate.js';
import { marksOmission, noticesOf, withPlainMarks } from './marks.js';
import { packBlocks } from './packing.js';

/** What a reader makes of a page, a slide, a minute of speech or the text under a heading. */
export interface Section {
  /** "page 3" or "slide 12". Without one, the heading locates the section. */
  place?: string;
  title?: string;
  /** The heading above the title, which tells one "Summary" from another. */
  parent?: string;
  /** Markdown: a paragraph, a heading, a whole list, a table or fenced code each. */
  blocks: string[];
}

export interface Reading {
  sections: Section[];
  /** Says what part of the file gave no text. */
  notices: string[];
}

const HEADING = /^(#{1,6}) (.+)$/;
const BOLD_LINE = /^\*\*([^*\n]{3,80})\*\*$/;

export const isHeading = (block: string): boolean => HEADING.test(block);

export function sectionsByHeading(allBlocks: string[]): Section[] {
  // Authors who use no heading styles set their headings in bold.
  const blocks = allBlocks.some(isHeading)
    ? allBlocks
    : allBlocks.map((block) => block.replace(BOLD_LINE, '## $1'));
  const sections: Section[] = [];
  const outline: string[] = [];
  let current: Section = { blocks: [] };
  for (const block of blocks.filter((text) => text.trim() !== '')) {
    const [, marks, title] = HEADING.exec(block) ?? [];
    if (marks && title) {
      outline.length = marks.length - 1;
      // A heading with nothing under it stays with the one that follows.
      const bare = current.blocks.every(isHeading);
      if (!bare) sections.push(current);
      const above = bare ? current.blocks.slice(-2) : [];
      current = { title, parent: outline.findLast(Boolean), blocks: above };
      outline.push(title);
    }
    current.blocks.push(block);
  }
  return current.blocks.every(isHeading) ? sections : [...sections, current];
}

export function slideSections(
  slides: { number: number; blocks: string[]; notes?: string[] }[],
): Section[] {
  const sections = slides.map(({ number, blocks, notes = [] }) => {
    const heading = blocks.find(isHeading);
    const spoken = notes.filter((note) => !/CC[- ]BY|creative commons/i.test(note));
    return {
      place: `slide ${number}`,
      title: heading && HEADING.exec(heading)?.[2],
      blocks: heading
        ? [heading, ...blocks.toSpliced(blocks.indexOf(heading), 1), ...spoken]
        : [...blocks, ...spoken],
    };
  });
  return withoutRepeatedBlocks(withoutBuildUps(sections));
}

const MAX_TITLE_LENGTH = 80;

function shortened(markdown: string, length: number): string {
  const text = plainText(markdown.slice(0, 400))
    .replace(/\\[()[\]]/g, '')
    .replace(/\s+/g, ' ');
  if (text.length <= length) return text;
  return `${[...text]
    .slice(0, length)
    .join('')
    .replace(/ \S{0,15}$/, '')}…`;
}

/** Cuts sections to a size that fits beside a question, and gives each piece its own locator. */
export function toPassages(allSections: Section[]): { passages: Passage[]; notices: string[] } {
  const sections = withoutBodyBold(allSections)
    .map((section) => ({ ...section, blocks: section.blocks.filter(isWorthKeeping) }))
    .filter(({ blocks }) => blocks.some((block) => /\p{L}/u.test(block) || marksOmission(block)));
  const titleUses = new Map<string | undefined, number>();
  for (const { title } of sections) titleUses.set(title, (titleUses.get(title) ?? 0) + 1);
  const locatorUses = new Map<string, number>();
  const taken = new Set<string>();

  const marked = sections.flatMap(({ place, title, parent, blocks }) => {
    const ambiguous = !place && titleUses.get(title) !== 1;
    const name = [ambiguous ? parent : undefined, title]
      .flatMap((heading) => (heading ? [shortened(`# ${heading}`, MAX_TITLE_LENGTH)] : []))
      .join(' › ');
    const label = [place, name].filter(Boolean).join(': ');
    return packBlocks(blocks).map((text) => {
      const base = withPlainMarks(label || `“${shortened(text, 40)}”`);
      let locator = base;
      while (taken.has(locator)) {
        locatorUses.set(base, (locatorUses.get(base) ?? 1) + 1);
        locator = `${base} (part ${locatorUses.get(base)})`;
      }
      taken.add(locator);
      return { locator, text, place: place ?? base };
    });
  });
  return {
    passages: marked.map(({ locator, text }) => ({ locator, text: withPlainMarks(text) })),
    notices: noticesOf(marked),
  };
}

const isWorthKeeping = (block: string): boolean =>
  marksOmission(block) || (/[\p{L}\p{N}]/u.test(block) && !isNotice(block));
