// Markdown is drafted with stand-ins for its marks, which `settle` turns into the real ones.
import { questionMarkdown, renderWith } from '../../markdown.js';

/** Stands for a backslash that may turn out not to be needed. */
export const MAYBE_ESCAPE = '\uFDD0';
/** Unicode keeps these for a program's own use, so no real text is lost by removing them. */
export const STAND_INS = /[\uFDD0-\uFDEF]/g;

export const EMPHASES = {
  bold: { open: '\uFDD1', close: '\uFDD2', mark: '**' },
  italic: { open: '\uFDD3', close: '\uFDD4', mark: '*' },
  struck: { open: '\uFDD5', close: '\uFDD6', mark: '~~' },
};
const OPENS = '[\uFDD1\uFDD3\uFDD5]';
const CLOSES = '[\uFDD2\uFDD4\uFDD6]';
const ANY_EMPHASIS = /[\uFDD1-\uFDD6]/g;

const INLINE_MARKUP = /\\(?![\p{L}\p{N} ])|[`*~]|_+|&(?=#?\w*(?:;|$))|!(?=\[|$)/gu;
const BLOCK_MARKUP = /^( ?)(?=[-+>#=]|[|:][ |:]*-)|^( ?\d+)(?=[.)](?: |$))/;
const HARMLESS = /^ [*~_] $|^ _+ $|^[\p{L}\p{N}]_+[\p{L}\p{N}]$/u;

/** Literal text, which may begin a line or touch a mark at either end. */
export function escapeText(text: string): string {
  return text
    .replace(INLINE_MARKUP, (found, at: number) =>
      at > 0 && HARMLESS.test(text.slice(at - 1, at + found.length + 1))
        ? found
        : found.replace(/./g, `${MAYBE_ESCAPE}$&`),
    )
    .replace(BLOCK_MARKUP, `$1$2${MAYBE_ESCAPE}`);
}

const markdown = questionMarkdown((tex) => `<math>${tex}</math>`);
const render = (text: string): string => renderWith(markdown, text);

/** Markdown opens no emphasis between a letter and punctuation, unless the letter is an entity. */
const LETTER_AGAINST_MARK = new RegExp(
  `[\\p{L}\\p{N}](?=${OPENS}+[\\p{P}\\p{S}${MAYBE_ESCAPE}])|(?<=[\\p{P}\\p{S}]${CLOSES}{1,3})[\\p{L}\\p{N}]`,
  'gu',
);

function withEmphasis(draft: string): string {
  const kinds = Object.values(EMPHASES);
  const joined = [...kinds, ...kinds].reduce(
    (text, { open, close }) => text.replaceAll(close + open, ''),
    draft,
  );
  return kinds.reduce(
    (text, { open, close, mark }) => text.replaceAll(open, mark).replaceAll(close, mark),
    joined.replace(LETTER_AGAINST_MARK, (letter) => `&#${letter.codePointAt(0)};`),
  );
}

const escaped = (draft: string): string => draft.replaceAll(MAYBE_ESCAPE, '\\');
const words = (draft: string): string =>
  render(escaped(draft)).replace(/<\/?(?:em|strong|s)>/g, '');

/** The plainest Markdown that renders as drafted. Emphasis that would garble the words is left off. */
export function settle(draft: string, onFlattened: () => void): string {
  let text = draft.replace(ANY_EMPHASIS, '');
  if (text !== draft) {
    const marked = withEmphasis(draft);
    if (words(marked) === words(text)) text = marked;
    else onFlattened();
  }
  const bare = text.replaceAll(MAYBE_ESCAPE, '');
  return bare === text || render(bare) === render(escaped(text)) ? bare : escaped(text);
}
