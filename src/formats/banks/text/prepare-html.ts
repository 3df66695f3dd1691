// What must be found before an HTML parser sees the text: formulas, media and tags that are text.
import { MathMLToLaTeX } from 'mathml-to-latex';

const names = (list: string): string => `(?:${list.split(/\s+/).join('|')})`;
const MEDIA = names('audio video iframe object embed applet svg canvas input select textarea');
const ELEMENT = names(`a abbr acronym address article aside b bdi bdo big blockquote body br button
  caption center cite code col colgroup dd del details dfn div dl dt em figcaption figure font footer
  h[1-6] head header hr html i img ins kbd label li link main mark meta nobr ol option p param
  picture pre q rp rt ruby s samp section small source span strike strong sub summary sup table
  tbody td tfoot th thead tr track tt u ul var wbr [a-z]\\d?:\\w+`);
const ATTRIBUTES = `(?:[\\s/](?:[^<>"']*(?:"[^"]*"|'[^']*')){0,40}[^<>"']*)?`;
const within = (open: string, close: string): string =>
  `${open}(?:(?!${open}|</?(?:p|div|li|t[dhr]|pre|code|img)[ >])[^])+?${close}`;

const PIECES = new RegExp(
  [
    `(?<unseen><!--(?:(?!<!--)[^])*?-->|<[!?](?:doctype|xml|\\[)[^<>]*>)`,
    `<(?<whole>script|style|(?:m(?:ml)?:)?math)${ATTRIBUTES}>(?:(?!<\\k<whole>[ >])[^])*?</\\k<whole>>`,
    `(?<media></?${MEDIA}${ATTRIBUTES}>)`,
    `<(?<end>/?)(?<tag>${ELEMENT})${ATTRIBUTES}>`,
    `(?<tex>${[
      within('\\\\\\(', '\\\\\\)'),
      within('\\\\\\[', '\\\\\\]'),
      within('\\$\\$', '\\$\\$'),
    ].join('|')})`,
    '<',
  ].join('|'),
  'gi',
);

const MAX_DEPTH = 100;
/** Elements that have no end tag, or need none. */
const FLAT = new RegExp(`^${names('br hr img wbr col meta link param source p li dd dt t[dhr]')}$`);
const CODE = /^(?:pre|code|tt|kbd|samp)$/;

/** Whether text that may be either is HTML. A lone `<b>` is more likely talk about HTML. */
export const looksLikeHtml = (text: string): boolean =>
  new RegExp(`</(?:${ELEMENT}|${MEDIA}|math)>|<(?:br|hr|img|embed)[ />]|&#?\\w+;`, 'i').test(text);

/** How a formula is set: `$$` was long Moodle's only delimiter, and so often stands in a sentence. */
const formula = (tex: string, setting: 'inline' | 'display' | 'either'): string =>
  `<img data-equation-content="${tex.replaceAll('"', '&quot;')}" data-setting="${setting}">`;

function wholeElement(name: string, source: string): string {
  const start = source.slice(0, source.indexOf('>') + 1);
  const setting = /display/.test(start) && !/inline/.test(start) ? 'display' : 'inline';
  const escaped = (tex: string): string => formula(tex.replaceAll('&', '&amp;'), setting);
  if (!name.endsWith('math')) {
    return start.includes('math/tex') ? escaped(source.slice(start.length, -name.length - 3)) : '';
  }
  const annotated = /<annotation encoding="(?:application\/x-tex|(?:La)?TeX)">([^<]+)</i;
  const tex = annotated.exec(source)?.[1];
  if (tex) return formula(tex, setting);
  const mathml = source.replace(/(<\/?)m(?:ml)?:/g, '$1').replaceAll('&nbsp;', ' ');
  return escaped(MathMLToLaTeX.convert(mathml.replace(/<annotation[^]*<\/annotation[^>]*>/, '')));
}

/** HTML in which each formula is an `img`, and `<` begins only elements that can be converted. */
export function prepareHtml(html: string, lose: (what: string) => void): string {
  let depth = 0;
  let deepest = 0;
  let inCode = 0;
  const prepared = html.replace(PIECES, (piece, ...rest: unknown[]) => {
    const { unseen, whole, media, end, tag, tex } = rest.at(-1) as Record<
      string,
      string | undefined
    >;
    if (tag) {
      const step = end ? -1 : 1;
      if (CODE.test(tag.toLowerCase())) inCode = Math.max(0, inCode + step);
      if (!FLAT.test(tag.toLowerCase())) depth = Math.max(0, depth + step);
      deepest = Math.max(deepest, depth);
      return piece;
    }
    if (whole) {
      try {
        return wholeElement(whole.toLowerCase(), piece);
      } catch {
        lose('a formula in MathML that cannot be read');
      }
    }
    if (media) lose(`embedded media or a control (<${/\w+/.exec(media)?.[0].toLowerCase()}>)`);
    if (unseen ?? whole ?? media) return '';
    if (!tex) return '&lt;';
    if (inCode > 0) return piece;
    const source = tex
      .slice(2, -2)
      .replace(/<br ?\/?>/gi, ' ')
      .replace(/<\/?(?:span|em|i|strong|b)(?: [^<>]*)?>/gi, '');
    return formula(source, tex[1] === '(' ? 'inline' : tex[1] === '[' ? 'display' : 'either');
  });
  if (deepest <= MAX_DEPTH) return prepared;
  lose(`HTML nested more than ${MAX_DEPTH} deep`);
  return '';
}
