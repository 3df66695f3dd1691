import { SaxesParser } from 'saxes';
import { Problem } from '../domain/problem.js';

const MAX_DEPTH = 100;
export const MAX_TREE_ELEMENTS = 2_000_000;

type Attributes = Record<string, string | undefined>;

interface XmlListener {
  open: (name: string, attributes: Attributes, line: number) => void;
  text: (text: string) => void;
  close: (name: string) => void;
}

const unprefixed = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Walks XML, giving element names without their prefix. No DTD is fetched or obeyed. */
export function scanXml(xml: string, { open, text, close }: XmlListener): void {
  const parser = new SaxesParser();
  let depth = 0;
  parser.on('error', ({ message }) => {
    const cause = message.replace(/^[\d:]+ /, '').slice(0, 100);
    throw new Problem('invalid', `The XML is damaged at line ${parser.line}: ${cause}`);
  });
  parser.on('doctype', (doctype) => {
    if (!doctype.includes('<!ENTITY')) return;
    throw new Problem('invalid', 'The XML defines entities, which are not read. Export it again.');
  });
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) {
      const where = `at line ${parser.line}`;
      throw new Problem('too-large', `The XML is nested more than ${MAX_DEPTH} deep ${where}.`);
    }
    open(unprefixed(name), attributes, parser.line);
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    close(unprefixed(name));
  });
  parser.on('text', text);
  parser.on('cdata', text);
  parser.write(xml).close();
}

export class XmlElement {
  readonly content: (XmlElement | string)[] = [];

  constructor(
    readonly name: string,
    readonly attributes: Attributes,
    readonly line: number,
  ) {}

  get text(): string {
    return this.content.map((node) => (typeof node === 'string' ? node : node.text)).join('');
  }

  children(name?: string): XmlElement[] {
    return this.content.filter(
      (node): node is XmlElement => typeof node !== 'string' && (!name || node.name === name),
    );
  }

  child(name: string): XmlElement | undefined {
    return this.children(name)[0];
  }

  /** The outermost elements below this one whose names match, in the order of the file. */
  find(names: RegExp): XmlElement[] {
    return this.children().flatMap((child) => (names.test(child.name) ? child : child.find(names)));
  }
}

/** The root element. */
export function parseXml(xml: string): XmlElement {
  const path = [new XmlElement('', {}, 0)];
  let count = 0;
  scanXml(xml, {
    open(name, attributes, line) {
      if (++count > MAX_TREE_ELEMENTS) {
        const limit = MAX_TREE_ELEMENTS.toLocaleString('en');
        throw new Problem('too-large', `The XML has more than ${limit} elements. Split it.`);
      }
      const element = new XmlElement(name, attributes, line);
      path.at(-1)!.content.push(element);
      path.push(element);
    },
    text: (text) => path.at(-1)!.content.push(text),
    close: () => path.pop(),
  });
  return path[0]!.children()[0]!;
}
