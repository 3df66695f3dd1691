// The parts that QTI 1.2's items are made of.
import type { XmlElement } from '../../../archives/xml.js';
import { escapeHtml } from '../../../domain/plain-text.js';
import type { SourceText } from '../text/read-text.js';
import { escapeAttribute } from '../text/to-html.js';

/** What QTI has no place for. Other programs pass over a field that they do not know. */
export const OWN_FIELDS = {
  concept: 'itemwise_concept',
  section: 'itemwise_section',
  partCredit: 'itemwise_part_credit',
  guide: 'itemwise_guide',
};

export const RESPONSE = /^response_(lid|str|num|xy|grp)$/;
const MATERIAL = /^mat(text|emtext|break|image|audio|video|applet|application|ref|erial_ref)$/;
const TEXT_OR_RESPONSE = new RegExp(`${MATERIAL.source}|^render_|^altmaterial$`);
const TEXT_OR_PART = new RegExp(`${TEXT_OR_RESPONSE.source}|${RESPONSE.source}`);

export type Files = SourceText['file'];

/** A field of an item's, a quiz's or a bank's own metadata. */
export function metadata(owner: XmlElement, label: string): string {
  const fields = (owner.child('itemmetadata') ?? owner.child('qtimetadata'))?.find(
    /^qtimetadatafield$/,
  );
  const field = fields?.find((one) => one.child('fieldlabel')?.text.trim() === label);
  return field?.child('fieldentry')?.text.trim() ?? '';
}

/** Some programs put HTML in a text as elements, not escaped. */
export function markupOf({ name, attributes, content }: XmlElement, outermost = false): string {
  const inner = content.map((node) =>
    typeof node === 'string' ? escapeHtml(node) : markupOf(node),
  );
  if (outermost) return inner.join('');
  const pairs = Object.entries(attributes).map(
    ([key, value = '']) => ` ${key}="${escapeAttribute(value)}"`,
  );
  return `<${name}${pairs.join('')}>${name === 'br' ? '' : `${inner.join('')}</${name}>`}`;
}

function materialText(material: XmlElement, file: Files): SourceText {
  const { name, attributes, text } = material;
  const html = (source: string): SourceText => ({ text: source, markup: 'html', file });
  if (name === 'matbreak') return html('');
  if (name === 'matimage') {
    const address = text.trim() ? `data:;base64,${text}` : (attributes.uri ?? '');
    return html(`<img src="${escapeAttribute(address)}">`);
  }
  if (!name.endsWith('text') || attributes.uri) return html('<embed>');
  if (material.children().length > 0) return html(markupOf(material, true));
  if (attributes.texttype === undefined) return { text, markup: 'moodle', file };
  return /html/i.test(attributes.texttype) ? html(text) : { text, markup: 'plain' };
}

/** The text above any options. With `aboveParts`, not that which labels each part of a question. */
export const textIn = (element: XmlElement, file: Files, aboveParts = false): SourceText[] =>
  element
    .find(aboveParts ? TEXT_OR_PART : TEXT_OR_RESPONSE)
    .filter(({ name }) => MATERIAL.test(name))
    .map((material) => materialText(material, file));

export const plainIn = (element: XmlElement): string =>
  element.find(/^mattext$/)[0]?.text.trim() ?? '';
