import { hash } from 'node:crypto';
import { parseHTML } from 'linkedom';
import type { Availability } from '../../domain/availability.js';

/** Longer HTML is left to the child processes: deeply nested, it would hold up the server. */
const LONGEST_BLANK = 20_000;

/** One thing in a course that may hold teaching text, the same for every LMS. */
export interface ContentEntry {
  /** The LMS's own identity for it. */
  key: string;
  kind: 'file' | 'page' | 'assignment' | 'syllabus' | 'text' | 'link';
  title: string;
  /** The module or section that shows it, if any. */
  section: string | null;
  /** Where the LMS also names that module when a quiz is added to it. */
  sectionId?: string;
  /** Its folders within that section, then a file name whose extension gives the format. */
  place: string[];
  /** In bytes, or 0 where the LMS does not say. */
  size: number;
  /** Changes whenever the content does. */
  version: string;
  availability: Availability;
  source: { read: () => Promise<Uint8Array> } | { refusal: string };
}

export interface Listing {
  /** In the course's own order. */
  entries: ContentEntry[];
  /** Parts of the course that the LMS would not list, in words. */
  gaps: string[];
}

type Identity = Pick<ContentEntry, 'key' | 'kind' | 'title' | 'availability'>;

/** An entry that has no file of its own. */
export function written(
  identity: Identity,
  version: string,
  source: ContentEntry['source'],
): ContentEntry {
  const place = [identity.kind === 'link' ? identity.title : `${identity.title}.html`];
  return { ...identity, section: null, place, size: 0, version, source };
}

export const refused = (identity: Identity, refusal: string): ContentEntry =>
  written(identity, '', { refusal });

export const link = (identity: Omit<Identity, 'kind'>): ContentEntry =>
  refused({ ...identity, kind: 'link' }, 'A link. Itemwise does not visit other sites.');

/** The entry for HTML that came with the listing, or none if it has no words. */
export function inline(identity: Identity, html: string | null | undefined): ContentEntry[] {
  if (!html || (html.length <= LONGEST_BLANK && textOf(html) === '')) return [];
  // A label's title is only its opening words.
  const bytes = identity.kind === 'text' ? Buffer.from(html) : titled(identity.title, html);
  return [written(identity, hash('sha256', bytes), { read: () => Promise.resolve(bytes) })];
}

/** A page's body comes without its title, which readers need to find a passage again. */
export function titled(title: string, html: string): Buffer {
  return Buffer.from(`<h1>${title.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</h1>${html}`);
}

export function textOf(html: string): string {
  if (!/[<&]/.test(html)) return html.trim();
  const { document } = parseHTML(`<whole-text>${html}</whole-text>`) as unknown as {
    document: { documentElement: { textContent: string } };
  };
  return document.documentElement.textContent.trim();
}
