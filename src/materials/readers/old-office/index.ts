import { toMarkdownBytes } from '@firecrawl/anydoc';
import CFB from 'cfb';
import { Problem } from '../../../domain/problem.js';
import { passwordProtected } from '../../../archives/zip.js';
import { isCompoundFile } from '../../file-types.js';
import { withoutBuildUps } from '../../passages/boilerplate.js';
import { htmlBlocks, parseHtml } from '../../passages/html-blocks.js';
import { MARKS } from '../../passages/marks.js';
import { type Section, sectionsByHeading } from '../../passages/sections.js';
import { markdownToHtml } from '../markdown-blocks.js';
import { corrected, type StoredRun } from './corrections.js';
import { docRuns } from './doc.js';
import { blankHiddenSlides } from './hidden-slides.js';
import { embedsObjects, pptRuns } from './ppt.js';
import { spelledOutRtf, withRtfTags } from './rtf.js';

const PPT_STREAM = 'PowerPoint Document';
const SECTOR = 512;

interface Stored {
  runs: StoredRun[];
  unread: Section[];
  /** The file without the text of its hidden slides, if it has any. */
  shown?: Buffer;
}

function storedIn(bytes: Buffer): Stored {
  const container = CFB.parse(bytes);
  const stream = (name: string): Buffer =>
    Buffer.from(CFB.find(container, `/${name}`)?.content ?? []);
  if (CFB.find(container, '/WordDocument')) return { runs: docRuns(stream), unread: [] };
  const slides = stream(PPT_STREAM);
  const hasHidden = blankHiddenSlides(slides);
  const objects = { place: 'on one or more slides', blocks: [MARKS.object] };
  const stored = { runs: pptRuns(slides), unread: embedsObjects(slides) ? [objects] : [] };
  return hasHidden ? { ...stored, shown: patched(bytes, stream(PPT_STREAM), slides) } : stored;
}

/** The file with one stream changed in place. What `CFB.write` makes, the reader refuses. */
function patched(file: Buffer, before: Buffer, after: Buffer): Buffer {
  const copy = Buffer.from(file);
  const count = Math.ceil(file.length / SECTOR);
  for (let at = 0, found = 0; at < before.length; at += SECTOR) {
    const old = before.subarray(at, at + SECTOR);
    const holdsIt = (sector: number): boolean =>
      old.equals(file.subarray(sector * SECTOR, sector * SECTOR + old.length));
    // A stream's sectors nearly always follow each other.
    let tries = 0;
    while (!holdsIt((found = (found + 1) % count)))
      if (++tries > count) throw new Error('hidden slides cannot be told apart');
    after.copy(copy, found * SECTOR, at, at + SECTOR);
  }
  return copy;
}

const markdownOf = (source: Buffer): Promise<string> =>
  toMarkdownBytes(source).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'encrypted') throw passwordProtected();
    if (error.code !== 'resourceLimit') throw error;
    throw new Problem('too-large', 'Too large or too deeply nested once unpacked. Save it as PDF.');
  });

/** DOC, PPT, RTF and EPUB. Their reader gives headings, but no page or slide numbers. */
export async function readOtherOffice(bytes: Uint8Array): Promise<Section[]> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isRtf = file.toString('latin1', 0, 5) === '{\\rtf';
  const source = isRtf ? Buffer.from(spelledOutRtf(file.toString('latin1')), 'latin1') : file;
  const whole = await markdownOf(source);
  const stored = isCompoundFile(file) ? storedIn(file) : null;
  const markdown = stored?.shown ? await markdownOf(stored.shown) : whole;
  const html = markdownToHtml(stored ? corrected(markdown, stored.runs) : markdown);
  const sections = withoutBuildUps(sectionsByHeading(htmlBlocks(parseHtml(withRtfTags(html)))));
  return [...sections, ...(stored?.unread ?? [])];
}
