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
import { embedsObjects, pptRuns } from './ppt.js';
import { spelledOutRtf, withRtfTags } from './rtf.js';

function storedIn(bytes: Buffer): { runs: StoredRun[]; unread: Section[] } {
  const container = CFB.parse(bytes);
  const stream = (name: string): Buffer =>
    Buffer.from(CFB.find(container, `/${name}`)?.content ?? []);
  if (CFB.find(container, '/WordDocument')) return { runs: docRuns(stream), unread: [] };
  const objects = { place: 'on one or more slides', blocks: [MARKS.object] };
  return { runs: pptRuns(stream), unread: embedsObjects(stream) ? [objects] : [] };
}

/** DOC, PPT, RTF and EPUB. Their reader gives headings, but no page or slide numbers. */
export async function readOtherOffice(bytes: Uint8Array): Promise<Section[]> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isRtf = file.toString('latin1', 0, 5) === '{\\rtf';
  const source = isRtf ? Buffer.from(spelledOutRtf(file.toString('latin1')), 'latin1') : file;
  const markdown = await toMarkdownBytes(source).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'encrypted') throw passwordProtected();
    if (error.code !== 'resourceLimit') throw error;
    throw new Problem('too-large', 'Too large or too deeply nested once unpacked. Save it as PDF.');
  });
  const stored = isCompoundFile(file) ? storedIn(file) : null;
  const html = markdownToHtml(stored ? corrected(markdown, stored.runs) : markdown);
  const sections = withoutBuildUps(sectionsByHeading(htmlBlocks(parseHtml(withRtfTags(html)))));
  return [...sections, ...(stored?.unread ?? [])];
}
