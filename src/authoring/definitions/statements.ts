// The sentences of the materials that teach the subject, cleaned for pattern matching.
import type { Citation, CourseDocument, Passage } from '../../domain/passage.js';
import { MATHS, sentences, words } from '../../materials/words.js';
import { logisticsIn } from '../flaws/wording.js';
import { singular } from './grammar.js';
import { ENGLISH, type Language } from './languages.js';

export interface Statement {
  /** Markdown without emphasis, list marks, links, citations or pointers to figures. */
  text: string;
  emphasised: { text: string; bold: boolean }[];
  /** The words in the singular, with a space on each side of each, for finding phrases. */
  wording: string;
  role: 'heading' | 'opens-line' | 'continues-line';
  inGlossary: boolean;
  /** Its place among all the statements, so that near numbers are near in the materials. */
  position: number;
  passage: Passage;
  /** The wording of each heading that it falls under, the outermost first. */
  headings: string[];
  source: Citation;
}

const NOT_TEACHING =
  /^(?:slide \d+: )?(?:[\d.]+ )?(?:(?:[\w-]+ ){0,2}(?:questions|exercises)|references|bibliography|works cited|(?:further|suggested|required) readings?|acknowledge?ments?|preface|about (?:me|the authors?|th(?:is|e) (?:course|book|class))|announcements?|reminders?|agenda|logistics|administrivia|housekeeping|assignments?|homework|grading|(?:course|class) \w+|(?:learning )?(?:objectives|outcomes|goals)|(?:common )?(?:myths|misconceptions)|true or false|quiz|answers?|answer key)(?: \(part \d+\))?\W*$/i;
/** A title or label that opens a worked example, whose steps and figures define nothing. */
const WORKED =
  /^(?:slide \d+: )?\W*(?:(?:worked |numerical )?(?:example|exercise|problem|solution|calculation|case study|step)s?(?: [\d.]+\b.*|\W*)|worked .*|(?:example|solution|exercise)\W*:.*)$/i;
const LIST_MARK = /^\s*(?:>\s*)*(?:[-•]|\d+[.)]|#+)?\s+|^/;
/** An answer offered under a question, which may well be false. */
const OFFERED_ANSWER = /^\s+\d+\. |^\s*(?:- )?\**\(?[A-Ea-e][.)] /;
const VERBATIM = new RegExp(`${MATHS.source}|\`[^\`]+\`|\\\\\\*`, 'g');
const EMPHASIS = /(\*{1,3})([^*]+)\*{1,3}/g;
/** Where one bold phrase goes in or out of italics. */
const SEAM = /(?<=\w)\*{2,3} \*{2,3}(?=\w)/g;
const ASIDE =
  / ?\((?:see |as |cf\. )?(?:also )?(?:(?:Fig(?:ure|\.)|Table|Chapter|Section|Appendix|Eq\w*)\b|[^()]{0,80}[a-z.],? (?:1[5-9]|20)\d\d[a-z]?\b(?![-–]))[^()]{0,120}\)| ?\[(?:\^?\d[\d, –-]*|@[^\]]+)\]|[†‡]/g;
const MAX_SENTENCE_LENGTH = 700;

export function wordingOf(text: string): string {
  return ` ${words(text).map(singular).join(' ')} `;
}

export function endsLine({ passage, source }: Statement): boolean {
  return !passage.text.includes(`${source.quote} `);
}

export function isInBold({ emphasised }: Statement): boolean {
  return emphasised.some(({ bold }) => bold);
}

function clean(sentence: string): Pick<Statement, 'text' | 'emphasised'> {
  const kept: string[] = [];
  const restore = (text: string): string =>
    text.replace(/\uE000(\d+)\uE001/g, (_, at: string) => kept[Number(at)] ?? '');
  const marked = sentence
    .replace(LIST_MARK, '')
    .replace(VERBATIM, (span) => `\uE000${kept.push(span) - 1}\uE001`)
    .replace(/\[([^[\]]+)\]\([^()]*\)/g, '$1')
    .replace(ASIDE, '')
    .replace(SEAM, ' ');
  return {
    text: restore(
      marked
        .replaceAll('*', '')
        .replace(/\s+/g, ' ')
        .replace(/ (?=[,.;:](?: |$))/g, '')
        .trim(),
    ),
    emphasised: [...marked.matchAll(EMPHASIS)].map(([, marks = '', text = '']) => ({
      text: restore(text).replace(/^[\s“"]+|[\s”".,:;]+$/g, ''),
      bold: marks.length > 1,
    })),
  };
}

/** A reminder at the top of a lecture does not make the lecture a syllabus. */
function isAboutTheCourse({ locator, text }: Passage): boolean {
  const logistics = text.split('\n').filter(logisticsIn).join('');
  // A locator in quotation marks is only the opening words.
  const title = locator.startsWith('“') ? '' : locator;
  return (
    NOT_TEACHING.test(title) || Boolean(logisticsIn(title)) || logistics.length > text.length / 10
  );
}

function definitionColumnIn(header: string[]): number {
  const listsTerms = /^(?:key )?(?:term|concept|word)s?$/i.test(header[1] ?? '');
  return header.findIndex(
    (cell) =>
      /^(?:definitions?|meanings?|what it (?:means|is))$/i.test(cell) ||
      (listsTerms && /^(?:description|explanation)s?$/i.test(cell)),
  );
}

/** Each line worth reading, with the form it is read in: a row of definitions reads as an entry. */
function* teachingLines({ text }: Passage): Generator<{ line: string; entry?: string }> {
  let afterQuestion = false;
  let inExample = false;
  let definitionColumn = -1;
  for (const line of text.replace(/^(`{3,})[^]*?^\1/gm, '').split('\n')) {
    const opensExample = WORKED.test(line);
    // An example that fits on its label's line ends there.
    if (line.startsWith('#') || opensExample)
      inExample = opensExample && (line.startsWith('#') || line.length < 25);
    if (inExample || opensExample) continue;
    if (line.startsWith('|')) {
      const cells = line.split('|').map((cell) => cell.replaceAll('*', '').trim());
      if (definitionColumn > 1)
        yield { line, entry: `**${cells[1]}**: ${cells[definitionColumn]}` };
      else definitionColumn = definitionColumnIn(cells);
    } else if (line.trim() !== '' && !(afterQuestion && OFFERED_ANSWER.test(line))) {
      definitionColumn = -1;
      afterQuestion = /\?|_{3}|^\d+[.)] /.test(line.replaceAll('\\', ''));
      if (!logisticsIn(line)) yield { line };
    }
  }
}

/** Of a language other than English, only the glossaries are read. */
export function statementsIn(documents: CourseDocument[], language: Language): Statement[] {
  const statements: Statement[] = [];
  for (const { path, passages } of documents) {
    let headings: string[] = [];
    for (const passage of passages) {
      const { locator } = passage;
      const inGlossary = language.glossary.test(`${path} ${locator}`);
      if (language !== ENGLISH && !inGlossary) continue;
      if (isAboutTheCourse(passage)) continue;
      for (const { line, entry } of teachingLines(passage)) {
        const level = /^#+(?= )/.exec(line)?.[0].length;
        if (level)
          headings = [
            ...Array.from({ length: level - 1 }, (_, at) => headings[at] ?? ''),
            wordingOf(line),
          ];
        for (const [at, quote] of (entry ? [line] : sentences(line)).entries()) {
          if (quote.length > MAX_SENTENCE_LENGTH) continue;
          const { text, emphasised } = clean(entry ?? quote);
          statements.push({
            text,
            emphasised,
            wording: wordingOf(text),
            role: level ? 'heading' : at === 0 ? 'opens-line' : 'continues-line',
            inGlossary,
            position: statements.length,
            passage,
            headings,
            source: { path, locator, quote: quote.replace(/^(?:-|\d+\.) /, '') },
          });
        }
      }
    }
  }
  return statements;
}
