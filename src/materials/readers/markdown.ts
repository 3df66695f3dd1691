import { type Section, sectionsByHeading } from '../passages/sections.js';
import { FENCED_CODE, markdownBlocks } from './markdown-blocks.js';
import { readRemarkSlides } from './remark.js';

const FRONT_MATTER = /^\s*---\n(?=[\w#"'-]+.*:|#)([^]*?)\n(?:---|\.\.\.) *\n/;

/** Markdown, R Markdown and Quarto. */
export function readMarkdown(source: string): Section[] {
  const [frontMatter = '', settings = ''] = FRONT_MATTER.exec(source) ?? [];
  const body = withoutHiddenCode(source.slice(frontMatter.length), settings);
  if (/xaringan|^marp: true/m.test(settings)) return readRemarkSlides(body);
  const title = /^title: *["']?(.+?)["']? *$/m.exec(settings)?.[1];
  return sectionsByHeading(markdownBlocks(title ? `# ${title}\n\n${body}` : body));
}

const option = (name: string, value: string): RegExp =>
  new RegExp(`\\b(${name}) *[=:] *(${value})\\b`, 'i');

/** Leaves out the code chunks that knitr or Quarto would run but not show to students. */
function withoutHiddenCode(body: string, settings: string): string {
  const hidden = option('echo|include', 'f|false');
  const defaults = /opts_chunk\$set\([^)]*/.exec(body)?.[0] ?? settings;
  return body.replace(FENCED_CODE, (chunk) => {
    const options = /^ *`+ *\{[a-z=].*\n(#\|.*\n)*/.exec(chunk)?.[0];
    if (options === undefined) return chunk;
    const shown = option('echo', 't|true').test(options) || !hidden.test(defaults);
    if (!shown || hidden.test(options) || options.includes('{=')) return '';
    return chunk.replace(/^#\|.*\n/gm, '');
  });
}
