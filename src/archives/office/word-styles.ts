import type { XmlElement } from '../xml.js';
import { attribute, valueOf } from './package.js';

const MAX_ANCESTORS = 20;

/** A Word file's styles. Formatting is a list of property elements, of which the nearest counts. */
export class WordStyles {
  private readonly byId: Map<string | undefined, XmlElement>;
  private readonly defaults: XmlElement | undefined;
  private readonly usual: string | undefined;

  constructor(root: XmlElement | undefined) {
    const styles = root?.children('style') ?? [];
    this.byId = new Map(styles.map((style) => [attribute(style, 'styleId'), style]));
    this.defaults = root?.child('docDefaults')?.child('rPrDefault');
    const isUsual = (style: XmlElement): boolean =>
      attribute(style, 'type') === 'paragraph' && /1|true/.test(attribute(style, 'default') ?? '');
    this.usual = attribute(styles.find(isUsual), 'styleId');
  }

  /** A style and those that it is based on. */
  lineage(id: string | undefined): XmlElement[] {
    const styles: XmlElement[] = [];
    let style = this.byId.get(id);
    while (style && styles.length < MAX_ANCESTORS) {
      styles.push(style);
      style = this.byId.get(valueOf(style, 'basedOn'));
    }
    return styles;
  }

  ofParagraph(paragraph: XmlElement): XmlElement[] {
    return this.lineage(valueOf(paragraph.child('pPr'), 'pStyle') ?? this.usual);
  }

  /** Word gives its own styles English names in every language, but not English ids. */
  nameOf(paragraph: XmlElement): string {
    const id = valueOf(paragraph.child('pPr'), 'pStyle');
    return valueOf(this.byId.get(id), 'name') ?? id ?? '';
  }

  runProperties(run: XmlElement, paragraphStyles: XmlElement[]): XmlElement[] {
    const own = this.lineage(valueOf(run.child('rPr'), 'rStyle'));
    return [run, ...own, ...paragraphStyles, this.defaults].flatMap(
      (one) => one?.child('rPr') ?? [],
    );
  }
}

export const nearest = (properties: XmlElement[], name: string): XmlElement | undefined =>
  properties.find((one) => one.child(name))?.child(name);

export function isOn(properties: XmlElement[], name: string): boolean {
  const setting = nearest(properties, name);
  return setting !== undefined && !/^(0|false|off)$/.test(attribute(setting, 'val') ?? '');
}

/** A theme's font outweighs a named one, and is never a symbol font. */
export function fontOf(properties: XmlElement[], range: 'ascii' | 'hAnsi'): string {
  for (const fonts of properties.flatMap((one) => one.child('rFonts') ?? [])) {
    const font = attribute(fonts, `${range}Theme`) ?? attribute(fonts, range);
    if (font !== undefined) return font;
  }
  return '';
}
