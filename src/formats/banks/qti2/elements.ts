// The parts that items of QTI 2 and 3 are made of.
import { XmlElement } from '../../../archives/xml.js';

const camel = (name: string): string =>
  name.replace(/^qti-/, '').replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** QTI 3 is QTI 2 in other spellings: <qti-simple-choice max-choices> for <simpleChoice maxChoices>. */
export function asQti2(element: XmlElement): XmlElement {
  if (element.name === 'math') return element;
  const attributes = Object.entries(element.attributes).map(
    ([name, value]) => [camel(name), value] as const,
  );
  const copy = new XmlElement(camel(element.name), Object.fromEntries(attributes), element.line);
  for (const node of element.content)
    copy.content.push(typeof node === 'string' ? node : asQti2(node));
  return copy;
}

/** Content with each element that `replace` has a text for put as that. */
export function replaced(
  element: XmlElement,
  replace: (inner: XmlElement) => string | undefined,
): XmlElement {
  const { name, attributes, line } = element;
  const isPicture = name === 'object' && attributes.type?.startsWith('image/');
  if (isPicture)
    return new XmlElement('img', { src: attributes.data, alt: element.text.trim() }, line);
  const copy = new XmlElement(/^(prompt|contentBody)$/.test(name) ? 'div' : name, attributes, line);
  for (const node of element.content)
    copy.content.push(typeof node === 'string' ? node : (replace(node) ?? replaced(node, replace)));
  return copy;
}

export const valuesIn = (element?: XmlElement): string[] =>
  element?.children('value').map(({ text }) => text.trim().replace(/\s+/g, ' ')) ?? [];

/** What each response earns, as a share of the best. The values of the correct response earn all. */
export function creditsIn(declaration?: XmlElement): Map<string, number> {
  const mapped = (declaration?.child('mapping')?.children('mapEntry') ?? []).map(
    ({ attributes }) =>
      [
        (attributes.mapKey ?? '').trim().replace(/\s+/g, ' '),
        Number(attributes.mappedValue) || 0,
      ] as const,
  );
  const best = mapped.reduce((most, [, value]) => Math.max(most, value), 0) || 1;
  return new Map([
    ...mapped.map(([key, value]) => [key, value / best] as const),
    ...valuesIn(declaration?.child('correctResponse')).map((value) => [value, 1] as const),
  ]);
}
