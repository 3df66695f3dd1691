import { Parser } from 'htmlparser2';
import { escapeHtml } from '../../../domain/plain-text.js';
import { fromSymbolFont, isSymbolFont, UNREAD_SIGN } from '../../../domain/symbol-font.js';
import { decodeEntities } from './entities.js';

const FAMILY =
  /(?:^|[;\s])font(?:-family\s*:|\s*:[^;]{0,60}\d(?:p[xt]|r?em|%)\S{0,20} )\s*([^;]+)/i;
/** Where a symbol font's signs are stored. With no font named, they cannot be told. */
const UNNAMED = /[\uF020-\uF0FF]|&#xF0[2-9A-F][\dA-F];|&#61(?:4[7-9]\d|[56]\d\d);/i;

/** HTML in which text that is set in Symbol or Wingdings is the signs that it shows. */
export function withoutSymbolFonts(html: string, lose: (what: string) => void): string {
  const fonts = [''];
  let [converted, from] = ['', 0];
  const parser: Parser = new Parser(
    {
      onopentag: (_name, { style = '', face }) =>
        void fonts.push(FAMILY.exec(decodeEntities(style))?.[1] ?? face ?? fonts.at(-1)!),
      onclosetag: () => void fonts.pop(),
      ontext(text) {
        const font = fonts.at(-1) ?? '';
        if (!isSymbolFont(font)) return;
        converted +=
          html.slice(from, parser.startIndex) +
          escapeHtml(fromSymbolFont(decodeEntities(text), font));
        from = parser.endIndex + 1;
      },
    },
    { decodeEntities: false },
  );
  if (/font/i.test(html)) parser.end(html);
  converted += html.slice(from);
  if (UNNAMED.test(converted) || (from > 0 && converted.includes(UNREAD_SIGN)))
    lose('a sign in a symbol font that cannot be read');
  return converted;
}
