import { decodeText } from '../../archives/text.js';
import type { Passage } from '../../domain/passage.js';
import { messageOf, Problem } from '../../domain/problem.js';
import { type CourseFile, type Format, formatOf } from '../file-types.js';
import { type Reading, type Section, toPassages } from '../passages/sections.js';

export interface ParseJob extends CourseFile {
  /** The TeX files whose definitions this one uses, in the order TeX would meet them. */
  macros: Uint8Array[];
}

export type Parsed = { passages: Passage[]; notices: string[] } | { reason: string };

/** Keeps a document well inside MongoDB's 16 MB; about 1,500 pages of a textbook. */
const MAX_TEXT_BYTES = 8_000_000;

export async function parseFile(job: ParseJob): Promise<Parsed> {
  const format = formatOf(job.path) ?? 'text';
  try {
    const reading: Reading =
      format === 'pdf'
        ? await (await import('./pdf/index.js')).readPdf(job.bytes)
        : { sections: await readSections(format, job), notices: [] };
    const { passages, notices } = toPassages(reading.sections);
    if (Buffer.byteLength(JSON.stringify(passages)) > MAX_TEXT_BYTES) {
      return { reason: `Holds over ${MAX_TEXT_BYTES / 1e6} MB of text. Split it into chapters.` };
    }
    if (passages.some(({ text }) => /\p{L}/u.test(text))) {
      return { passages, notices: [...reading.notices, ...notices] };
    }
    if (notices.length > 0) return { reason: notices.join(' ') };
    return {
      reason:
        format === 'latex'
          ? 'Holds TeX settings or drawings, and no text of its own.'
          : 'Holds no text, only pictures, links or headings.',
    };
  } catch (error) {
    if (error instanceof Problem) return { reason: error.message };
    if (messageOf(error).includes('call stack')) {
      return { reason: 'Its markup is nested thousands deep. Save it as PDF.' };
    }
    const cause = messageOf(error)
      .replace(/^\[\w+\]: /, '')
      .slice(0, 120);
    return { reason: `Damaged, or not what its name says (${cause}). Open it and save it again.` };
  }
}

// Each reader is loaded on first use, so that a Markdown file does not wait for the PDF library.
async function readSections(
  format: Exclude<Format, 'pdf'>,
  { bytes, macros }: ParseJob,
): Promise<Section[]> {
  switch (format) {
    case 'docx':
    case 'pptx':
    case 'odt':
    case 'odp':
      return (await import('./office/index.js')).readOffice(bytes, format);
    case 'otherOffice':
      return (await import('./old-office/index.js')).readOtherOffice(bytes);
    case 'html':
      return (await import('./html.js')).readHtml(decodeText(bytes, 'markup'));
    case 'markdown':
      return (await import('./markdown.js')).readMarkdown(decodeText(bytes));
    case 'latex':
      return (await import('./latex/index.js')).readLatex(decodeText(bytes), macros);
    case 'notebook':
      return (await import('./notebook.js')).readNotebook(decodeText(bytes));
    case 'captions':
      return (await import('./captions.js')).readCaptions(decodeText(bytes));
    // A zip's files are sent here one by one.
    case 'zip':
    case 'text':
      return (await import('./text.js')).readText(decodeText(bytes));
  }
}
