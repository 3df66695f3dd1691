// Word's equations, as MathML. A structure that is not listed here makes its question be left out.
import type { XmlElement } from '../../../archives/xml.js';
import { escapeHtml } from '../../../domain/plain-text.js';

class Unknown extends Error {}

const tag = (name: string, ...content: string[]): string =>
  `<${name}>${content.join('')}</${name}>`;

const tokens = (text: string): string =>
  text.replace(/(\d+(?:[.,]\d+)?)|(\p{L}+)|\S/gu, (token, number?: string, word?: string) =>
    number
      ? tag('mn', token)
      : word
        ? [...word].map((letter) => tag('mi', letter)).join('')
        : tag('mo', escapeHtml(token)),
  );

function mathmlOf(element: XmlElement): string {
  const part = (name: string): string => tag('mrow', ...element.children(name).map(mathmlOf));
  const setting = (name: string): string | undefined =>
    element.child(`${element.name}Pr`)?.child(name)?.attributes['m:val'];
  const sign = (name: string, usual: string): string =>
    tag('mo', escapeHtml(setting(name) ?? usual));
  if (/Pr$|^(bookmark|proofErr)/.test(element.name)) return '';
  switch (element.name) {
    case 'r': {
      const text = element
        .children('t')
        .map((one) => one.text)
        .join('');
      const isUpright = element
        .find(/^(nor|sty)$/)
        .some(({ name, attributes }) => name === 'nor' || attributes['m:val'] === 'p');
      return isUpright && /\p{L}{2}/u.test(text) ? tag('mtext', escapeHtml(text)) : tokens(text);
    }
    case 'f':
      if (setting('type') === 'noBar') throw new Unknown();
      return tag('mfrac', part('num'), part('den'));
    case 'sSup':
      return tag('msup', part('e'), part('sup'));
    case 'sSub':
      return tag('msub', part('e'), part('sub'));
    case 'sSubSup':
      return tag('msubsup', part('e'), part('sub'), part('sup'));
    case 'rad':
      return element.child('deg')?.text.trim()
        ? tag('mroot', part('e'), part('deg'))
        : tag('msqrt', part('e'));
    case 'd':
      return (
        sign('begChr', '(') +
        element.children('e').map(mathmlOf).join(sign('sepChr', '|')) +
        sign('endChr', ')')
      );
    case 'nary':
      return tag('msubsup', sign('chr', '∫'), part('sub'), part('sup')) + part('e');
    case 'limLow':
      return tag('munder', part('e'), part('lim'));
    default:
      if (!/^(oMath(Para)?|e|num|den|su[bp]|deg|lim|func|fName|box|ins)$/.test(element.name))
        throw new Unknown();
      return element.children().map(mathmlOf).join('');
  }
}

/** Null if it has a structure that is not known. */
export function equationOf(element: XmlElement): string | null {
  try {
    return tag('math', mathmlOf(element));
  } catch (error) {
    if (error instanceof Unknown) return null;
    throw error;
  }
}
