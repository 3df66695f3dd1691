import MarkdownIt from 'markdown-it';
import definitionLists from 'markdown-it-deflist';
import { escapeHtml } from '../../domain/plain-text.js';
import { htmlBlocks, parseHtml } from '../passages/html-blocks.js';
import { MATHS } from '../words.js';

const renderer = new MarkdownIt({ html: true }).use(definitionLists);

export const markdownToHtml = (markdown: string): string => renderer.render(markdown);

export const FENCED_CODE = /^ *(?<fence>`{3,}|~{3,})[^`\n]*\n[^]*?^ *\k<fence>[`~]* *$/gm;

/** Code, or maths in any spelling. Single dollars are prices if they touch spaces and hold no TeX. */
const LITERAL = new RegExp(
  [
    FENCED_CODE.source,
    /`(?<quoted>\\{1,2}\([^`]+\\\)|\$\$[^`]+\$\$)`/.source,
    /(?<ticks>`+)[^`\n]+\k<ticks>/.source,
    /\\\$/.source,
    /\$\$(?<display>[^$]+)\$\$/.source,
    /\$(?<inline>[^\s$](?:(?:[^$\n]|\n(?!\n))*?[^\s$\\])?)\$(?!\d)/.source,
    /\$(?=\s)(?<padded>(?=[^$\n]*\n?[^$\n]*(?:\\[a-zA-Z]|[_^]\{))(?:[^$\n]|\n(?!\n))+)\$(?!\d)/
      .source,
    `\\\\?(?<bracketed>${MATHS.source})`,
    /(?<environment>\\begin\{(?<name>(?:equation|align|gather|eqnarray)\*?)\}[^]*?\\end\{\k<name>\})/
      .source,
  ].join('|'),
  'gm',
);

/** What Pandoc, Quarto, MyST and site generators act on, and readers never see. */
const DIRECTIVES = new RegExp(
  [
    /^ *:{3,}.*$/.source,
    /\\(?:index|label|vspace\*?)\{(?:[^{}\n]|\{[^{}\n]*\})*\}\n?/.source,
    /\\(?:newpage|(?:page|line)break|clearpage|noindent)\b|\\(?:begin|end)\{\w+\}/.source,
    /\{\{[<%].*?[%>]\}\}|\{%.*?%\}|\{:[^}\n]*\}/.source,
    /\{(?:[#.][a-zA-Z]|-\}?|(?:width|height|target)=)[^{}\n]*?\}/.source,
    /\[\^[^\]\s]+\]:?/.source,
    /^\\(?:Verbatim|lst)?(?:[iI]nput|include)\w*(?:\[.*\])?\{.*\} *$/.source,
  ].join('|'),
  'gm',
);

const HELD = /\uE000(\d+)\uE001/g;

/**
 * Markdown as people write it, in any dialect, to clean blocks. `rewrite` can change the prose
 * while code and maths are out of its reach.
 */
export function markdownBlocks(source: string, rewrite = (prose: string) => prose): string[] {
  const held: string[] = [];
  const code: string[] = [];
  const prose = source.replace(LITERAL, (literal, ...rest: unknown[]) => {
    const tex = formula(rest.at(-1) as Record<string, string | undefined>);
    if (tex !== undefined) return `\uE000${held.push(tex) - 1}\uE001`;
    return `\uE002${code.push(literal) - 1}\uE003`;
  });
  const markdown = rewrite(prose)
    .replace(/\[([^[\]\n]+)\](?=\{[.#])/g, '$1')
    .replace(/\\footnote\{\s*([^{}]*)\}/g, ' ($1)')
    .replace(DIRECTIVES, '')
    .replace(/^(?=\S.*\n:\s)/gm, '\n')
    .replace(/\uE002(\d+)\uE003/g, (_, position: string) => code[Number(position)] ?? '');
  const html = markdownToHtml(markdown).replace(HELD, (_, position: string) =>
    escapeHtml(held[Number(position)] ?? ''),
  );
  return htmlBlocks(parseHtml(html));
}

function formula(found: Record<string, string | undefined>): string | undefined {
  const { quoted, display, inline, padded, bracketed, environment } = found;
  if (padded?.includes('\\begin')) return `\\[${padded}\\]`;
  if (inline ?? padded) return `\\(${inline ?? padded?.trim()}\\)`;
  if (display ?? environment) return `\\[${display ?? environment}\\]`;
  // `\[1\]` is how Markdown writers escape plain brackets.
  if (bracketed?.startsWith('\\[') && !/[\\^_=+<>]/.test(bracketed.slice(2, -2))) {
    return `[${bracketed.slice(2, -2)}]`;
  }
  const tex = (quoted ?? bracketed)?.replace(/^\\(?=\\[([])|\\(?=\\[)\]]$)/g, '');
  if (tex?.startsWith('$$')) return `\\[${tex.slice(2, -2)}\\]`;
  // MathJax lets a bare dollar sign through; TeX does not.
  return tex?.includes('\\text') ? tex : tex?.replace(/(?<!\\)\$/g, '\\$');
}
