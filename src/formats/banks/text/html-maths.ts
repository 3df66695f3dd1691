import { attribute, childrenOf, holds, type HtmlNode, isWithin, named } from './dom.js';
import { escapeAttribute } from './to-html.js';

const DISPLAY_STYLE = '\\displaystyle ';

/** The TeX behind a formula's picture, as Canvas and Moodle's TeX filter keep it. */
function texOf(image: HtmlNode): string | null {
  const drawn = /\b(equation_image|texrender)\b/.test(attribute(image, 'class'));
  const tex =
    image.getAttribute?.('data-equation-content') ??
    (drawn ? attribute(image, 'title') || attribute(image, 'alt').replace(/^LaTeX: /, '') : null);
  // Once the lines are joined, a comment would run to the formula's end.
  return (
    tex
      ?.replace(/(?<!\\)%.*(\n)?/g, (rest, ended?: string) => (ended ? ' ' : rest))
      .replace(/\s+/g, ' ')
      .trim() ?? null
  );
}

const endsLine = (node: HtmlNode | null): boolean =>
  node === null || /^(BR|P|DIV)$/.test(node.nodeName);

/** Markdown for an `img` that is a formula, or null for any other. */
export function formulaMarkdown(image: HtmlNode): string | null {
  const tex = texOf(image);
  if (!tex) return tex;
  const setting = attribute(image, 'data-setting');
  const alone = endsLine(image.previousSibling) && endsLine(image.nextSibling);
  const centred = !setting && alone && tex.startsWith(DISPLAY_STYLE);
  if (setting !== 'display' && !centred && !(setting === 'either' && alone)) return `\\(${tex}\\)`;
  const source = centred ? tex.slice(DISPLAY_STYLE.length) : tex;
  const inLine = isWithin(image, named(/^(T[DH]|H\d|B|STRONG|I|EM|U|S)$/));
  return inLine ? `\\(${DISPLAY_STYLE}${source}\\)` : `\n\n\\[${source}\\]\n\n`;
}

/** A formula as Canvas's equation editor leaves it. Canvas encodes the address twice. */
export function canvasFormula(tex: string, display: boolean): string {
  const source = (display ? DISPLAY_STYLE : '') + tex;
  const address = `/equation_images/${encodeURIComponent(encodeURIComponent(source))}`;
  const shown = escapeAttribute(source);
  return `<img class="equation_image" title="${shown}" src="${address}" alt="LaTeX: ${shown}" data-equation-content="${shown}">`;
}

const SCRIPTABLE = '0123456789+-−';
const SMALL = { SUB: '₀₁₂₃₄₅₆₇₈₉₊₋₋', SUP: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻' };
const TEX_NAMES: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '^': '\\textasciicircum{}',
  '~': '\\textasciitilde{}',
};

/** Editors raise and lower text by an element or by a style. */
export function scriptOf(node: HtmlNode): keyof typeof SMALL | null {
  const styled =
    node.nodeName === 'SPAN' && /vertical-align: *(su[bp])/.exec(attribute(node, 'style'));
  const name = styled ? styled[1]!.toUpperCase() : node.nodeName;
  return name === 'SUB' || name === 'SUP' ? name : null;
}

function asTex(node: HtmlNode): string {
  if (node.nodeName === '#text') {
    const text = node.textContent.replace(/[\\^~{}$%&#_]/g, (one) => TEX_NAMES[one] ?? `\\${one}`);
    return `\\text{${text}}`;
  }
  const inner = texOf(node) ?? childrenOf(node).map(asTex).join('');
  return scriptOf(node) ? `${scriptOf(node) === 'SUB' ? '_' : '^'}{${inner}}` : inner;
}

/** A subscript or superscript, in Unicode's small figures where they suffice and else in TeX. */
export function scriptMarkdown(content: string, node: HtmlNode): string {
  const text = node.textContent.trim();
  const number = /\d$/.test(node.previousSibling?.textContent ?? '');
  if (scriptOf(node) === 'SUP' && number && /^(st|nd|rd|th)$/.test(text)) return content;
  const figures = SMALL[scriptOf(node)!];
  const small = [...text].map((character) => figures[SCRIPTABLE.indexOf(character)]);
  const simple = !holds(node, (inner) => inner.nodeName === 'IMG' || scriptOf(inner) !== null);
  return simple && !small.includes(undefined) ? small.join('') : `\\(${asTex(node)}\\)`;
}
