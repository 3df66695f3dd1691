// Text that tries to be something else, and the checks that it did not manage to.
import assert from 'node:assert/strict';
import { parseXml } from '#itemwise/archives/xml';
import { parse } from 'csv-parse/sync';
import { strFromU8, unzipSync } from 'fflate';
import { parseHTML } from 'linkedom';

const STARTS = ['=1+1', '+1+1', '-1+1', '@SUM(1)', '$where', '$$ROOT', '__proto__.a'];
const BODY = `<x-hostile>" data-hostile=' data-hostile='</textarea></title>]]> :{{7*7}}! :\${7*7}! %s $& \x1b[2J\x9b\u202e\r\nX-Hostile: 1,=2;=3`;
let made = 0;

/** Short enough for a title. `source` says where it went in, so that a page shows what it covers. */
export const hostile = (source, start = STARTS[made++ % STARTS.length]) =>
  `${start} ${source}${BODY}`;

/** Names that objects already have, or that MongoDB reads as an operator or a path. */
export const KEYS = ['__proto__', 'constructor', '$ne', 'a.b'];

/** For text that is rendered as Markdown with TeX. */
export const MARKDOWN = [
  '[link](javascript:hostile) ![image](javascript:hostile) <javascript:hostile>',
  '\\(\\href{javascript:hostile}{x}\\) \\(\\text{<x-hostile>}\\) \\(\\broken<x-hostile>\\)',
  '\\(\\data{hostile=1}{x}\\) <script>hostile</script>',
  '```"><x-hostile>\n</code></pre><x-hostile>\n```',
].join('\n\n');

/** What would drive a terminal, or turn text round. */
export const CONTROLS = /[^\P{Cc}\n\t]|\u202e/u;

const EVALUATED = /:49!/;

function assertInertHtml(html, where) {
  const { document } = parseHTML(html);
  const planted =
    'x-hostile, [data-hostile], [href^=javascript], [src^=javascript], script:not([src])';
  assert.equal(document.querySelector(planted)?.outerHTML.slice(0, 200), undefined, where);
  assert.doesNotMatch(html, EVALUATED, where);
  return document;
}

export function assertInertPage(html, where) {
  const document = assertInertHtml(html, where);
  assert.ok(document.querySelector('main, body'), `${where} was cut short`);
  for (const field of document.querySelectorAll('textarea')) field.remove();
  assert.ok(!document.body.textContent.includes('\u202e'), `${where} turns text round`);
}

function assertInertCsv(text, where) {
  for (const cell of parse(text, { bom: true }).flat()) {
    assert.ok(!/^[-=+@\t\r]/.test(cell) || Number.isFinite(Number(cell)), `${where}: ${cell}`);
  }
}

function assertInertXml(element, where) {
  assert.ok(!['x-hostile', 'f'].includes(element.name), `${where} has <${element.name}>`);
  assert.ok(!('data-hostile' in element.attributes), where);
  const { format, texttype } = element.attributes;
  // An LMS shows these as they are.
  if (format === 'html') assertInertHtml(element.child('text')?.text ?? '', where);
  if (texttype === 'text/html') assertInertHtml(element.text, where);
  for (const child of element.children()) assertInertXml(child, where);
}

/** Checks a download by its kind, and gives its text. A kind that is new here fails. */
export function assertInertFile(name, bytes) {
  const kind = name.split('.').at(-1);
  if (['zip', 'xlsx'].includes(kind)) {
    const inside = Object.entries(unzipSync(bytes));
    for (const [path] of inside) assert.doesNotMatch(path, /^\/|\.\.|\\|\p{Cc}/u, name);
    return inside.map(([path, content]) => assertInertFile(`${name}/${path}`, content)).join();
  }
  const text = strFromU8(bytes);
  if (kind === 'csv') assertInertCsv(text, name);
  else if (kind === 'html') assertInertPage(text, name);
  else if (['xml', 'rels'].includes(kind)) assertInertXml(parseXml(text), name);
  else if (kind === 'json') JSON.parse(text);
  else if (kind === 'jsonl') for (const line of text.match(/^.+$/gm) ?? []) JSON.parse(line);
  else assert.match(kind, /^(txt|gift|md|png|jpg|gif|webp)$/, `${name} is of a kind with no check`);
  assert.doesNotMatch(text, EVALUATED, name);
  return text;
}
