import { toMarkdownBytes } from '@firecrawl/anydoc';
import { Problem } from '../../domain/problem.js';
import { passwordProtected } from '../../archives/zip.js';
import { withoutBuildUps } from '../passages/boilerplate.js';
import { htmlBlocks, parseHtml } from '../passages/html-blocks.js';
import { type Section, sectionsByHeading } from '../passages/sections.js';
import { markdownToHtml } from './markdown-blocks.js';

/** DOC, PPT, RTF and EPUB. Their reader gives headings, but no page or slide numbers. */
export async function readOtherOffice(bytes: Uint8Array): Promise<Section[]> {
  const markdown = await toMarkdownBytes(bytes).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'encrypted') throw passwordProtected();
    if (error.code !== 'resourceLimit') throw error;
    throw new Problem('too-large', 'Too large or too deeply nested once unpacked. Save it as PDF.');
  });
  return withoutBuildUps(sectionsByHeading(htmlBlocks(parseHtml(markdownToHtml(markdown)))));
}
