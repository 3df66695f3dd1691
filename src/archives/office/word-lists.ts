import type { XmlElement } from '../xml.js';
import { attribute, valueOf } from './package.js';

export interface ListItem {
  /** From 0. */
  level: number;
  /** As Word shows it: "3.", "b)". Empty for a bullet. */
  label: string;
}

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const MAX_SPELLED = 4000;

/** `format` is a name such as "upperLetter" or "lowerRoman"; any other gives digits. */
export function numeral(count: number, format = ''): string {
  if (!/letter|roman/i.test(format) || !(count >= 1 && count < MAX_SPELLED)) return String(count);
  let text = '';
  if (/letter/i.test(format))
    text = String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  else {
    let left = count;
    for (const [letters, worth] of ROMAN) for (; left >= worth; left -= worth) text += letters;
  }
  return format.startsWith('upper') ? text.toUpperCase() : text;
}

/** Word stores no list labels, only how to count them. Give it each paragraph once, in order. */
export function listCounter(
  numbering: XmlElement | undefined,
): (paragraphProperties: XmlElement[]) => ListItem | undefined {
  const by = (name: string, id: string): Map<string | undefined, XmlElement> =>
    new Map(numbering?.children(name).map((element) => [attribute(element, id), element]));
  const [lists, patterns] = [by('num', 'numId'), by('abstractNum', 'abstractNumId')];
  const counters = new Map<XmlElement, (number | undefined)[]>();
  const restarted = new Set<XmlElement>();

  return (properties) => {
    const setting = (name: string): string | undefined =>
      properties.map((one) => valueOf(one.child('numPr'), name)).find(Boolean);
    const list = lists.get(setting('numId') ?? '');
    const pattern = patterns.get(valueOf(list, 'abstractNumId') ?? '');
    if (!list || !pattern) return undefined;
    const level = Math.min(8, Math.max(0, Math.trunc(Number(setting('ilvl')) || 0)));
    const at = (parent: XmlElement, name: string, depth: number): XmlElement | undefined =>
      parent.children(name).find((one) => Number(attribute(one, 'ilvl')) === depth);
    const rule = (depth: number): XmlElement | undefined =>
      at(list, 'lvlOverride', depth)?.child('lvl') ?? at(pattern, 'lvl', depth);
    const override = at(list, 'lvlOverride', level);
    const restart = valueOf(override, 'startOverride');
    const start = (depth: number): number => Number(valueOf(rule(depth), 'start') ?? 1);

    const counts = (counters.get(pattern) ?? []).slice(0, level + 1);
    if (override && restart && !restarted.has(override)) counts[level] = undefined;
    if (override) restarted.add(override);
    counts[level] = (counts[level] ?? Number(restart ?? start(level)) - 1) + 1;
    counters.set(pattern, counts);

    if (/^(bullet|none)$/.test(valueOf(rule(level), 'numFmt') ?? '')) return { level, label: '' };
    const label = (valueOf(rule(level), 'lvlText') ?? '').replace(/%(\d)/g, (_, place: string) => {
      const depth = Number(place) - 1;
      return numeral(counts[depth] ?? start(depth), valueOf(rule(depth), 'numFmt'));
    });
    return { level, label: label.trim() };
  };
}
