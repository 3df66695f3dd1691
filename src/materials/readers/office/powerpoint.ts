import { attribute, type OfficePackage } from '../../../archives/office/package.js';
import type { XmlElement } from '../../../archives/xml.js';
import { type Section, slideSections } from '../../passages/sections.js';
import { preferred, runningPieces, textBodyHtml } from './drawing.js';
import { graphicHtml } from './graphics.js';
import { blocksOf, paragraphHtml } from './markup.js';

const isOff = (setting = ''): boolean => /^(0|false)$/.test(setting);

const placeholderOf = (shape: XmlElement): XmlElement['attributes'] | undefined =>
  shape.child('nvSpPr')?.child('nvPr')?.child('ph')?.attributes;

export function readPowerPoint(file: OfficePackage): Section[] {
  const deck = file.related('', 'officeDocument') ?? 'ppt/presentation.xml';
  const presentation = file.xml(deck);
  if (presentation?.name !== 'presentation') throw new Error('it holds no slides');
  const templates = new Map<string, XmlElement | undefined>();
  const template = (part = ''): XmlElement | undefined => {
    if (!templates.has(part)) templates.set(part, file.xml(part));
    return templates.get(part);
  };

  /** A placeholder takes its bullets and fonts from its layout, and then from the master. */
  function listStyles(
    part: string,
    { idx, type = 'body' }: XmlElement['attributes'],
  ): XmlElement[] {
    const layout = file.related(part, 'slideLayout');
    const master = template(layout && file.related(layout, 'slideMaster'));
    const counterpart = template(layout)
      ?.find(/^sp$/)
      .find((shape) => {
        const other = placeholderOf(shape);
        return other && (idx ? other.idx === idx : other.type === type);
      });
    const general = type === 'subTitle' ? undefined : master?.child('txStyles')?.child('bodyStyle');
    return [counterpart?.child('txBody')?.child('lstStyle') ?? [], general ?? []].flat();
  }

  function shapesHtml(element: XmlElement, part: string): string {
    const label = element.children()[0]?.child('cNvPr');
    if (/^(1|true)$/.test(label?.attributes.hidden ?? '')) return '';
    if (element.name === 'graphicData') return graphicHtml(element, file, part) ?? '';
    if (element.name !== 'sp')
      return preferred(element)
        .map((one) => shapesHtml(one, part))
        .join('');
    const [body, place] = [element.child('txBody'), placeholderOf(element)];
    if (/^(ftr|hdr|dt|sldNum)$/.test(place?.type ?? '')) return '';
    if (/^(title|ctrTitle)$/.test(place?.type ?? ''))
      return paragraphHtml(runningPieces(body), { heading: 1 });
    return `<div>${textBodyHtml(body, place ? listStyles(part, place) : [])}</div>`;
  }

  const slides = (presentation.child('sldIdLst')?.children() ?? []).flatMap((entry, position) => {
    const part = file.linked(deck, attribute(entry, 'id')) ?? '';
    const slide = file.xml(part);
    if (!slide || isOff(slide.attributes.show)) return [];
    const notesPart = file.related(part, 'notesSlide') ?? '';
    const notes = file.xml(notesPart);
    return {
      number: position + 1,
      blocks: blocksOf(shapesHtml(slide, part)),
      notes: notes ? blocksOf(shapesHtml(notes, notesPart)) : [],
    };
  });
  return slideSections(slides);
}
