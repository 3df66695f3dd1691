import { posix } from 'node:path';

const SHAPE = /<p:sp[ >][^]*?<\/p:sp>/g;
const MARGIN_PLACEHOLDER = /<p:ph [^>]*type="(ftr|hdr|dt|sldNum)"/;
const FALLBACK = /<mc:Fallback\b(?:[^>]*\/>|[^]*?<\/mc:Fallback>)/g;
const CHOICE_TAG = /(?<=<\/?)mc:(?:AlternateContent|Choice)\b/g;

/**
 * Rewrites a deck's parts for officeparser, which numbers slides and notes by their file names
 * (a deck's order and its notes are really set by relationships) and passes over shapes that come
 * with a fallback picture, as every shape holding an equation does.
 */
export function slidesInOrder(parts: Map<string, Buffer>): Map<string, Buffer> {
  const xml = (name: string): string => parts.get(name)?.toString() ?? '';
  const attribute = (tag: string, name: string): string =>
    new RegExp(`\\s${name}="([^"]*)"`).exec(tag)?.[1] ?? '';

  function related(part: string): { id: string; type: string; target: string }[] {
    const { dir, base } = posix.parse(part);
    return (xml(`${dir}/_rels/${base}.rels`).match(/<Relationship\s[^>]*>/g) ?? []).map((tag) => ({
      id: attribute(tag, 'Id'),
      type: attribute(tag, 'Type'),
      target: posix.resolve('/', dir, attribute(tag, 'Target')).slice(1),
    }));
  }

  const cleaned = (part: string): Buffer =>
    Buffer.from(
      xml(part)
        .replace(FALLBACK, '')
        .replace(CHOICE_TAG, 'p:grpSp')
        .replace(SHAPE, (shape) => (MARGIN_PLACEHOLDER.test(shape) ? '' : shape)),
    );

  const deck = 'ppt/presentation.xml';
  const targets = new Map(related(deck).map(({ id, target }) => [id, target]));
  const ordered = new Map([...parts].filter(([name]) => name === deck));
  for (const [position, tag] of (xml(deck).match(/<p:sldId\s[^>]*>/g) ?? []).entries()) {
    const slide = targets.get(attribute(tag, 'r:id'));
    if (slide === undefined || /<p:sld\s[^>]*show="(0|false)"/.test(xml(slide))) continue;
    ordered.set(`ppt/slides/slide${position + 1}.xml`, cleaned(slide));
    const notes = related(slide).find(({ type }) => type.endsWith('/notesSlide'));
    if (notes) ordered.set(`ppt/notesSlides/notesSlide${position + 1}.xml`, cleaned(notes.target));
  }
  return ordered;
}
