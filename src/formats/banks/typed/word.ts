// A Word file as lines of HTML, whose numbers, letters and stars are plain as in a typed quiz.
import { posix } from 'node:path';
import { parseXml, type XmlElement } from '../../../archives/xml.js';
import { checkRoomFor, type ZipEntry } from '../../../archives/zip.js';
import { MAX_BANK_BYTES } from '../../../domain/bank.js';
import { escapeHtml } from '../../../domain/plain-text.js';
import { Problem } from '../../../domain/problem.js';
import { MEGABYTE } from '../../../domain/sizes.js';
import { fromSymbolFont, UNREAD_SIGN } from '../../../domain/symbol-font.js';
import { ANSWER_LINE, FEEDBACK } from '../aiken/read.js';
import { decodeXml } from '../decode.js';
import type { Intake } from '../intake.js';
import { escapeAttribute } from '../text/to-html.js';
import { NUMBER, readTypedLines } from './read.js';
import { equationOf } from './word-maths.js';
import { labeller, valueIn } from './word-numbering.js';

export const WORD_BODY = 'word/document.xml';

/** Text inside some elements, or HTML that is not text. */
type Run = { text: string; tags: string[] } | { html: string };

/** Makes the question that holds it be left out, as media in any bank does. */
const UNREADABLE: Run = { html: '<object></object>' };
const UNREAD_SYMBOL = '\uF020';
const OPENING = new RegExp(
  `${NUMBER.source}|${FEEDBACK.source}|^\\s*\\*?\\s?\\(?[a-z][.)]\\s*\\*?`,
  'i',
);
const TAGS = { b: 'b', i: 'i', u: 'u', strike: 's' };

const isOn = (properties: XmlElement | undefined, name: string): boolean =>
  properties?.child(name) !== undefined &&
  !/^(0|false|none|off)$/.test(valueIn(properties, name) ?? '');

function pictureOf(drawing: XmlElement): Run {
  const [picture, another] = drawing.find(/^(blip|imagedata)$/);
  const address = picture?.attributes['r:embed'] ?? picture?.attributes['r:id'];
  if (!address || another || drawing.find(/^txbxContent$/).length > 0) return UNREADABLE;
  const alt = drawing.find(/^docPr$/)[0]?.attributes.descr ?? '';
  return { html: `<img src="${escapeAttribute(address)}" alt="${escapeAttribute(alt)}">` };
}

function runsOfText(run: XmlElement): Run[] {
  const properties = run.child('rPr');
  if (isOn(properties, 'vanish')) return [];
  const raised = /^su[bp]/.exec(valueIn(properties, 'vertAlign') ?? '') ?? [];
  const tags = [
    ...Object.entries(TAGS).flatMap(([name, tag]) => (isOn(properties, name) ? tag : [])),
    ...raised,
  ];
  const inFont = (text: string, font = ''): Run => ({
    text: fromSymbolFont(text, font).replaceAll(UNREAD_SIGN, UNREAD_SYMBOL),
    tags,
  });
  return run.children().flatMap((part) => {
    const { name, attributes } = part;
    if (name === 't') return inFont(part.text, properties?.child('rFonts')?.attributes['w:ascii']);
    if (name === 'sym')
      return inFont(
        String.fromCharCode(parseInt(attributes['w:char'] ?? '', 16) || 0xf020),
        attributes['w:font'],
      );
    if (name === 'tab' || name === 'noBreakHyphen')
      return { text: name === 'tab' ? '\t' : '-', tags };
    if (name === 'br' || name === 'cr') return { text: '\n', tags: [] };
    if (name === 'drawing' || name === 'pict') return pictureOf(part);
    return /^(object|AlternateContent|footnoteReference|endnoteReference)$/.test(name)
      ? UNREADABLE
      : [];
  });
}

const runsIn = (paragraph: XmlElement): Run[] =>
  paragraph.find(/^(r|oMath|del|moveFrom|pPr)$/).flatMap((part) => {
    if (part.name !== 'oMath') return part.name === 'r' ? runsOfText(part) : [];
    const html = equationOf(part);
    return html === null ? UNREADABLE : { html };
  });

const plainOf = (runs: Run[]): string =>
  runs.map((run) => ('text' in run ? run.text : '\uFFFC')).join('');

/** HTML for the runs' characters from `start` up to `end`. */
function htmlOf(runs: Run[], start = 0, end = Infinity): string {
  let at = 0;
  return runs
    .map((run) => {
      const from = at;
      at += 'text' in run ? run.text.length : 1;
      if ('html' in run) return run.html;
      const text = escapeHtml(run.text.slice(Math.max(0, start - from), Math.max(0, end - from)));
      return text && run.tags.reduce((html, tag) => `<${tag}>${html}</${tag}>`, text);
    })
    .join('');
}

function lineOf(given: Run[]): string {
  const plain = plainOf(given);
  if (plain.trim() === '') return '';
  // Raised figures or a formula are more than a typed answer can hold.
  const isText = given.every(
    (run) => 'text' in run && !/su[bp]/.test(run.tags.join()) && !run.text.includes(UNREAD_SYMBOL),
  );
  if (ANSWER_LINE.test(plain)) return isText ? plain : 'Answer:';
  const opening = OPENING.exec(plain)?.[0] ?? '';
  const star = /\*\s*$/.exec(plain.slice(opening.length).slice(-50))?.[0] ?? '';
  // An option that is bold or underlined throughout would give the key away.
  const isOption = /[a-z][.)]/i.test(opening) && !NUMBER.test(opening);
  const unmarked = (tag: string): string =>
    plainOf(
      given.map((run) =>
        'text' in run && run.tags.includes(tag)
          ? { ...run, text: ' '.repeat(run.text.length) }
          : run,
      ),
    );
  const marks = ['b', 'u'].filter(
    (tag) => isOption && !/[^\s*]/.test(unmarked(tag).slice(opening.length)),
  );
  const runs = given.map((run) =>
    'text' in run ? { ...run, tags: run.tags.filter((tag) => !marks.includes(tag)) } : run,
  );
  return opening + htmlOf(runs, opening.length, plain.length - star.length) + star;
}

function linesOf(block: XmlElement, labelOf: ReturnType<typeof labeller>): string[] {
  if (block.name === 'tbl') {
    const cell = (one: XmlElement): string => {
      const span = parseInt(valueIn(one.child('tcPr'), 'gridSpan') ?? '1');
      return `<td colspan="${span}">${one
        .find(/^p$/)
        .map((paragraph) => htmlOf(runsIn(paragraph)))
        .join(' ')
        .replaceAll('\n', ' ')}</td>`;
    };
    return [
      `<table>${block
        .find(/^tr$/)
        .map((row) => `<tr>${row.find(/^tc$/).map(cell).join('')}</tr>`)
        .join('')}</table>`,
    ];
  }
  const label = labelOf(block.child('pPr'));
  const runs = runsIn(block);
  if (plainOf(runs).trim() === '') return [''];
  const lines: Run[][] = [label ? [{ text: `${label} `, tags: [] }] : []];
  for (const run of runs) {
    if ('text' in run && run.text === '\n') lines.push([]);
    else lines.at(-1)!.push(run);
  }
  return lines.map(lineOf);
}

export async function readWord(entries: ZipEntry[], intake: Intake): Promise<void> {
  const treeOf = async (name: string): Promise<XmlElement | undefined> => {
    const entry = entries.find((one) => one.name === name);
    if (entry && entry.size > MAX_BANK_BYTES)
      throw new Problem(
        'too-large',
        `Its text unpacks to more than ${MAX_BANK_BYTES / MEGABYTE} MB. Split it.`,
      );
    return entry && parseXml(decodeXml(await entry.read()));
  };
  const labelOf = labeller(await treeOf('word/numbering.xml'), await treeOf('word/styles.xml'));
  const media = entries.filter(({ name }) => /(^|\/)media\//.test(name));
  checkRoomFor(media);
  const pictures = new Map<string, Uint8Array>();
  for (const { name, read } of media) pictures.set(`/${name}`, await read());
  const links = (await treeOf('word/_rels/document.xml.rels'))?.children() ?? [];
  const targets = new Map(
    links.map(({ attributes }) => [attributes.Id, posix.resolve('/word', attributes.Target ?? '')]),
  );
  const file = (id: string): Uint8Array | undefined => pictures.get(targets.get(id) ?? '');
  const lines = (await treeOf(WORD_BODY))!
    .find(/^(p|tbl)$/)
    .flatMap((block) => linesOf(block, labelOf));
  readTypedLines(
    { lines, text: (some) => [{ text: some.join('<br>'), markup: 'html', file }] },
    intake,
  );
}
