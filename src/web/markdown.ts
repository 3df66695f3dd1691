import highlighter from 'highlight.js/lib/common';
import { LRUCache } from 'lru-cache';
import { GAP_MARK } from '../domain/kinds/blanks.js';
import { questionMarkdown, renderWith } from '../formats/markdown.js';
import { placeFor } from './maths.js';

/** The marks of a gap and of a quotation, at which a formula is cut so that they are still found. */
const MARK = /([\ue100-\ue163⸢⸣])/;

const markdown = questionMarkdown((tex, display) =>
  tex
    .split(MARK)
    .map((piece, at) => (at % 2 === 1 || piece === '' ? piece : placeFor({ tex: piece, display })))
    .join(''),
).set({
  breaks: true,
  highlight: (code, language) =>
    highlighter.getLanguage(language) ? highlighter.highlight(code, { language }).value : '',
});

// A whole class asks for the same few questions at once.
const rendered = new LRUCache<string, string>({
  maxSize: 20_000_000,
  sizeCalculation: (html, text) => html.length + text.length + 100,
  memoMethod: (text) => renderWith(markdown, text),
});

/** Safe HTML for Markdown with TeX, which `withMaths` finishes. */
export function renderMarkdown(text: string): string {
  return rendered.memo(text);
}

/** Private-use characters stand for gaps, since they come through Markdown and code colouring whole. */
const FIRST_GAP = 0xe100;
const GAPS_OUTSIDE_TAGS = /<[^>]*>|([\ue100-\ue163])/g;

/** Safe HTML for Markdown in which `fill` gives the HTML of each gap, by its position. */
export function renderWithGaps(text: string, fill: (position: number) => string): string {
  const marked = text
    .replace(/[\ue100-\ue163]/g, '')
    .replace(GAP_MARK, (_, number: string) => String.fromCharCode(FIRST_GAP + Number(number) - 1));
  return renderMarkdown(marked).replace(GAPS_OUTSIDE_TAGS, (tag, gap?: string) =>
    gap ? fill(gap.charCodeAt(0) - FIRST_GAP) : tag,
  );
}

/** Points the images of rendered Markdown at where this reader can fetch them. */
export function placeImages(html: string, addressOf: (name: string) => string): string {
  return html.replace(
    /<img src="image:([\w.]+)"/g,
    (_, name: string) => `<img class="picture" src="${addressOf(name)}"`,
  );
}

const CONTEXT_CHARACTERS = 60;

/** Safe HTML for a quotation, marked, with the sentences around it in its passage. */
export function renderQuotation(passage: string, quote: string): string {
  const start = passage.indexOf(quote);
  if (start < 0) return renderMarkdown(quote);
  const before = passage.slice(0, start);
  const after = passage.slice(start + quote.length);
  const lead =
    before.length <= CONTEXT_CHARACTERS
      ? before
      : `… ${/(?<=\. |\n).*/s.exec(before.slice(-CONTEXT_CHARACTERS))?.[0] ?? ''}`;
  const tail =
    after.length <= CONTEXT_CHARACTERS
      ? after
      : `${/.*(?:\.(?= )|(?=\n))/s.exec(after.slice(0, CONTEXT_CHARACTERS))?.[0] ?? ''} …`;
  // The marks are punctuation, so that emphasis right beside them still opens and closes.
  return markdown.render(`${lead}⸢${quote}⸣${tail}`).replace('⸢', '<mark>').replace('⸣', '</mark>');
}
