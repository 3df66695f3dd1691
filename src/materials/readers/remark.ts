import { type Section, slideSections } from '../passages/sections.js';
import { FENCED_CODE, markdownBlocks } from './markdown-blocks.js';

const SLIDE_BREAK = new RegExp(`${FENCED_CODE.source}|^--- *$`, 'gm');
const PROPERTIES = /^\s*(?:(?:name|class|layout|template|count|exclude|background-\w+):.*\n)*/;
const CLASS_OR_BRACKET = /(?<![\w)\]])((?:\.[a-zA-Z][\w-]*)+)\[|[[\]]/g;
const EMPHASIS_CLASS = /\.(hi|highlight|b|bold|strong|alert|emph|key|keyword|term|def)\b/;

/** Slides written for remark.js, by hand or through xaringan. */
export function readRemarkSlides(source: string): Section[] {
  const slides = source
    .replace(SLIDE_BREAK, (found) => (found.startsWith('---') ? '\f' : found))
    .split('\f')
    .filter((slide) => !/(layout|exclude): *true/.test(PROPERTIES.exec(slide)?.[0] ?? ''));
  return slideSections(
    slides.map((slide, position) => {
      const [shown = '', ...notes] = slide.replace(PROPERTIES, '').split(/^\?\?\? *$/m);
      return {
        number: position + 1,
        blocks: markdownBlocks(shown, withoutClasses),
        notes: markdownBlocks(notes.join(''), withoutClasses),
      };
    }),
  );
}

/** Unwraps `.class[content]`, keeping as bold what the class's name marks as emphasis. */
function withoutClasses(prose: string): string {
  const closers: string[] = [];
  return prose.replace(/^-- *$/gm, '').replace(CLASS_OR_BRACKET, (mark, classes?: string) => {
    if (mark === ']') return closers.pop() ?? mark;
    const [opener, closer] =
      classes === undefined
        ? ['[', ']']
        : EMPHASIS_CLASS.test(classes.replaceAll('--', '_'))
          ? ['<b>', '</b>']
          : ['', ''];
    closers.push(closer);
    return opener;
  });
}
