// The library that reads DOC and PPT ignores fonts, raised text and hidden text, so that "10³ μg"
// comes out as "103 mg". The paragraphs that have these are read here, and put in place of its own.
import { inlineMarkdown, type Run } from '../../passages/inline.js';
import { MARKS } from '../../passages/marks.js';

/** A run as it is shown, with the characters that the file stores for it. */
export interface StoredRun extends Run {
  stored: string;
}

const LEAD = /^\s*(?:> ?|#+ |[-*] |\d+\. ){0,9}/;
const CLUE_LENGTH = 16;
/** Past this, looking for each in every line would be slow, and all lines are marked. */
const MAX_UNPLACED = 2000;

const keyOf = (text: string): string => text.replace(/\]\([^()\s]*\)|<br>|[^\p{L}\p{Nd}]/gu, '');

const isMisread = (runs: StoredRun[]): boolean =>
  runs.some(
    ({ stored, text, script }) => stored !== text || (script && !/^(st|nd|rd|th|\s*)$/.test(text)),
  );

/** Cuts at the ends of paragraphs, lines and cells. */
function paragraphsOf(runs: StoredRun[]): StoredRun[][] {
  const paragraphs: StoredRun[][] = [[]];
  for (const run of runs) {
    if (run.stored === '\r') paragraphs.push([]);
    else paragraphs.at(-1)!.push(run);
  }
  return paragraphs;
}

/** `runs` are all of the file's text, with "\r" as a run of its own wherever a line ends. */
export function corrected(markdown: string, runs: StoredRun[]): string {
  const readings = new Map<string, Set<string | null>>();
  for (const paragraph of paragraphsOf(runs)) {
    const key = keyOf(paragraph.map(({ stored }) => stored).join(''));
    const reading = isMisread(paragraph) ? inlineMarkdown(paragraph) : null;
    if (key !== '') readings.set(key, (readings.get(key) ?? new Set()).add(reading));
  }
  const unplaced = new Set(
    [...readings].flatMap(([key, all]) => (all.size > 1 || !all.has(null) ? key : [])),
  );
  const eachText = (source: string, change: (text: string) => string): string =>
    source.replace(/.+/g, (line) => {
      if (line.startsWith('|')) return line.replace(/(?:\\.|[^|\\])+/g, change);
      const lead = LEAD.exec(line)![0];
      return lead + change(line.slice(lead.length));
    });

  const mended = eachText(markdown, (text) => {
    const [reading, ...others] = readings.get(keyOf(text)) ?? [];
    unplaced.delete(keyOf(text));
    if (others.length > 0) return throughout(text);
    return reading?.replaceAll('|', '\\|').concat(text.endsWith('\\') ? '\\' : '') ?? text;
  });
  const clues = [...unplaced].flatMap((key) => [
    key.slice(0, CLUE_LENGTH),
    key.slice(-CLUE_LENGTH),
  ]);
  return eachText(mended, (text) => {
    const key = keyOf(text);
    if (key === '' || readings.has(key)) return text;
    return unplaced.size > MAX_UNPLACED || clues.some((clue) => key.includes(clue))
      ? throughout(text)
      : text;
  });
}

/** Marks every sentence, after its last letter. */
const throughout = (text: string): string =>
  text.replace(/[\p{L}\p{N}](?=[^\p{L}\p{N}]{0,8}([.!?] |$))/gu, `$&${MARKS.format}`);
