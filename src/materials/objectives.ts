// Finds the objectives that a text states. Whoever asks still confirms them.
import { decodeText } from '../archives/text.js';
import { objectiveKey } from '../domain/objectives.js';
import type { CourseDocument } from '../domain/passage.js';
import { Problem } from '../domain/problem.js';
import { extractFiles } from './extract.js';
import type { CourseFile } from './file-types.js';
import { LIST_MARKER } from './passages/inline.js';
import { plainText } from './words.js';

/** Any longer text is not a list of objectives or a syllabus. */
export const LONGEST_SYLLABUS = 200_000;

const MARKER = new RegExp(
  String.raw`${LIST_MARKER.source}|^[-*+] |^\d{1,2}(?:\.\d{1,2})+\.? |^\(?[ivx]{1,4}[.)] `,
);
/** Such as "LO3:". It stays, since staff know the objective by it. */
const CODE = /^\p{Lu}{1,4}[ -]?\d{1,2}(?:\.\d{1,2})?\b/u;
const NAMES_OBJECTIVES =
  /\b(objectives|outcomes|goals|competenc(ies|ias)|able to|objetivos|resultados de aprendizaje|objectifs|lernziele|obiettivi|leerdoelen)\b/i;
const TITLE = /^(\p{L}+ ){0,2}(objectives|outcomes|goals)$/iu;
const LONGEST_HEADING = 80;

interface Line {
  role: 'heading' | 'lead-in' | 'item' | 'prose';
  text: string;
}

function lineOf(raw: string): Line {
  if (/^#{1,6} |^\*\*[^*]+\*\*$/.test(raw)) return { role: 'heading', text: raw };
  if (raw.startsWith('|')) {
    const [longest = ''] = raw.split('|').sort((one, other) => other.length - one.length);
    return { role: /\p{L}/u.test(longest) ? 'item' : 'prose', text: longest.trim() };
  }
  const text = raw.replace(MARKER, '');
  if (/[:：]\**$/.test(text)) return { role: 'lead-in', text };
  if (TITLE.test(text)) return { role: 'heading', text };
  return { role: text !== raw || CODE.test(text) ? 'item' : 'prose', text };
}

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let open: Line | null = null;
  for (const raw of text.split(/\r\n?|\n/).map((line) => line.trim().replace(/\s+/g, ' '))) {
    const line = lineOf(raw);
    // A table's rule shows that the row above named its columns.
    if (/^\|[ :|-]+$/.test(raw)) lines.pop();
    else if (open && line.role === 'prose' && /^\p{Ll}/u.test(raw)) open.text += ` ${raw}`;
    else {
      if (/[\p{L}\p{N}]/u.test(raw)) lines.push(line);
      open = line.role === 'item' ? line : null;
    }
  }
  return lines;
}

/** The first list after a line, or else the lines after its lead-in, up to the next heading. */
function listedAfter(lines: Line[], cue: number): Line[] {
  const end = lines.findIndex(({ role }, at) => at > cue && role === 'heading');
  const section = lines.slice(cue + 1, end < 0 ? undefined : end);
  const first = section.findIndex(({ role }) => role === 'item');
  if (first < 0) return section.slice(section.findIndex(({ role }) => role === 'lead-in') + 1);
  const after = section.findIndex(
    ({ role, text }, at) =>
      at > first && (role === 'prose' || (role === 'lead-in' && text.length > LONGEST_HEADING)),
  );
  return section.slice(first, after < 0 ? undefined : after);
}

/**
 * The lists that a syllabus gives as its objectives, outcomes or goals. Of a text that names none,
 * every list item, or every line if it has no list.
 */
export function objectivesIn(text: string): string[] {
  const lines = linesOf(text.slice(0, LONGEST_SYLLABUS));
  const cued = (role: Line['role']): Line[] =>
    lines
      .flatMap((line, at) => (line.role === role && NAMES_OBJECTIVES.test(line.text) ? at : []))
      .slice(0, 100)
      .flatMap((at) => listedAfter(lines, at));
  const choices = [cued('heading'), cued('lead-in'), lines.filter(({ role }) => role === 'item')];
  const texts = (choices.find(({ length }) => length > 0) ?? lines)
    .filter(({ role }) => role === 'item' || role === 'prose')
    .map((line) => plainText(line.text).replace(/[;,]( and)?$/, ''))
    .filter(Boolean);
  return [...new Map(texts.map((one) => [objectiveKey(one), one])).values()];
}

export const objectivesInDocuments = (documents: CourseDocument[]): string[] =>
  objectivesIn(documents.flatMap(({ passages }) => passages.map(({ text }) => text)).join('\n\n'));

/** Plain text is read as it is, since the readers of course files join its lines into paragraphs. */
export async function objectivesInFile(file: CourseFile): Promise<string[]> {
  if (/\.(txt|md)$/i.test(file.path)) return objectivesIn(decodeText(file.bytes));
  const { documents, skipped } = await extractFiles([file]);
  if (documents.length === 0) throw new Problem('invalid', `${file.path}: ${skipped[0]?.reason}`);
  return objectivesInDocuments(documents);
}
