// Word does not store the numbers and letters of its automatic lists. It counts them as it goes.
import type { XmlElement } from '../../../archives/xml.js';

export const valueIn = (parent: XmlElement | undefined, name: string): string | undefined =>
  parent?.child(name)?.attributes['w:val'];

const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];

function spelled(count: number, format = ''): string {
  const lower = format.endsWith('Letter')
    ? (((count - 1) % 26) + 10).toString(36)
    : format.endsWith('Roman') && count < 40
      ? 'x'.repeat(count / 10) + ROMAN_UNITS[count % 10]
      : String(count);
  return format.startsWith('upper') ? lower.toUpperCase() : lower;
}

const byAttribute = (
  elements: XmlElement[] = [],
  name: string,
): Map<string | undefined, XmlElement> =>
  new Map(elements.map((element) => [element.attributes[name], element]));

/** Makes the function that gives each paragraph's label, or '', when they are handed over in order. */
export function labeller(
  numbering?: XmlElement,
  styles?: XmlElement,
): (properties?: XmlElement) => string {
  const lists = byAttribute(numbering?.children('num'), 'w:numId');
  const kinds = byAttribute(numbering?.children('abstractNum'), 'w:abstractNumId');
  const named = byAttribute(styles?.children('style'), 'w:styleId');
  const counts = new Map<XmlElement, (number | undefined)[]>();
  const restarted = new Set<XmlElement>();
  return (properties) => {
    const style = named.get(valueIn(properties, 'pStyle') ?? '');
    const [own, inherited] = [properties, style?.child('pPr')].map((one) => one?.child('numPr'));
    const list = lists.get(valueIn(own, 'numId') ?? valueIn(inherited, 'numId'));
    const kind = kinds.get(valueIn(list, 'abstractNumId'));
    const depth = Math.min(
      8,
      Math.abs(parseInt(valueIn(own, 'ilvl') ?? valueIn(inherited, 'ilvl') ?? '')) || 0,
    );
    if (!list || !kind) return '';
    const at = (parent: XmlElement, name: string, level: number): XmlElement | undefined =>
      parent.children(name).find(({ attributes }) => Number(attributes['w:ilvl']) === level);
    const levelAt = (level: number): XmlElement | undefined =>
      at(list, 'lvlOverride', level)?.child('lvl') ?? at(kind, 'lvl', level);
    const startAt = (level: number): number =>
      Math.max(
        1,
        parseInt(
          valueIn(at(list, 'lvlOverride', level), 'startOverride') ??
            valueIn(levelAt(level), 'start') ??
            '',
        ) || 1,
      );
    // Lists of one kind count on together, unless one is told to start again.
    const counted = (counts.get(kind) ?? []).slice(0, depth + 1);
    const override = at(list, 'lvlOverride', depth);
    const restarts =
      override?.child('startOverride') && !restarted.has(override) && restarted.add(override);
    const before = restarts ? undefined : counted[depth];
    counted[depth] = before === undefined ? startAt(depth) : before + 1;
    counts.set(kind, counted);
    const format = valueIn(levelAt(depth), 'numFmt');
    if (format === 'bullet' || format === 'none') return format === 'none' ? '' : '•';
    return (valueIn(levelAt(depth), 'lvlText') ?? '')
      .slice(0, 40)
      .replace(/%([1-9])/g, (_, number: string) => {
        const level = Number(number) - 1;
        return spelled(counted[level] ?? startAt(level), valueIn(levelAt(level), 'numFmt'));
      });
  };
}
