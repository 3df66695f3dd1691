import fc from 'fast-check';
import { IMAGES, item } from './banks.js';

/** Whatever is syntax in one of the formats. */
const HAZARDS =
  String.raw`* ** _ __ ~ ~~ = # #### { } : :: \ \n \\ $ $5 $$ < > <b> </b> <br> & &amp; &#65;
  % %50% [ ] [html] ( ) ! | - -> + @ ' " , ; . // 2*3*4 1. A) ANSWER: TRUE ]]> <!-- --> =SUM(A1) _x000D_
  \( \[ é ß 水 😀 a b word 0 7`
    .split(/\s+/)
    .concat('`', ' ', ' ', ' ');

export const literalText = fc
  .array(fc.constantFrom(...HAZARDS), { minLength: 1, maxLength: 8 })
  .map((pieces) => pieces.join('').replace(/ +/g, ' ').trim())
  .filter(Boolean);

/** Markdown for text as it stands. Brackets are left alone, since `\(` begins a formula. */
const escaped = (text) =>
  text.replace(/[\\`*_~&!#>+=|.:-]/g, '\\$&').replace(/(?<=\d)\)/g, '&#41;');

const words = literalText.map(escaped);
const tex = fc.constantFrom(
  'x^{2}',
  'a<b',
  '\\frac{a_1}{b_2}',
  '\\{1, 2\\}',
  'a \\\\ b & c',
  '|x|',
  '50\\%',
);
const formula = tex.map((source) => `\\(${source}\\)`);
const image = fc
  .tuple(fc.constantFrom('', 'a "plot"', 'x \\[1\\] \\& y'), fc.constantFrom(...IMAGES.keys()))
  .map(([alt, name]) => `![${alt}](image:${name})`);
const codeSpan = literalText.map((code) => `\`\`\`\`\`\`\`\`\` ${code} \`\`\`\`\`\`\`\`\``);
const marked = fc
  .tuple(fc.constantFrom('*', '**', '~~'), words)
  .map(([mark, text]) => mark + text + mark);

const lineOf = (...kinds) =>
  fc.array(fc.oneof(...kinds), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(' '));
const several = (arbitrary) => fc.array(arbitrary, { minLength: 2, maxLength: 3 });

function textOf(...inline) {
  const line = lineOf(words, words, formula, codeSpan, marked, ...inline).map(
    (text) => `a ${text}`,
  );
  const cell = fc.oneof(
    words,
    formula.map((source) => source.replaceAll('|', '\\|')),
  );
  const row = fc.tuple(cell, cell).map((cells) => `| ${cells.join(' | ')} |`);
  const block = fc.oneof(
    line,
    words,
    several(line).map((lines) => lines.join('\\\n')),
    tex.map((source) => `\\[${source}\\]`),
    several(literalText).map(
      (lines) => `~~~~~~~~~~~~~~~~~~js\n${lines.join('\n\n  ')}\n~~~~~~~~~~~~~~~~~~`,
    ),
    several(line).map((lines) => `list\n\n${lines.map((text) => `- ${text}`).join('\n')}`),
    several(row).map(([head, ...rows]) => [head, '| --- | --- |', ...rows].join('\n')),
  );
  return fc.oneof(
    words,
    line,
    several(block).map((blocks) => blocks.join('\n\n')),
  );
}

function itemsOf(text, { extras }) {
  const optional = (arbitrary) => (extras ? fc.oneof(fc.constant(''), arbitrary) : fc.constant(''));
  const options = fc.oneof(
    fc.constant(['True', 'False']),
    fc.array(text, { minLength: 2, maxLength: 5 }),
  );
  const one = fc
    .record({
      id: literalText,
      stem: text,
      options,
      answer: fc.nat(),
      explanation: optional(text),
      rationales: fc.array(optional(text), { minLength: 5, maxLength: 5 }),
      concept: optional(literalText),
    })
    .map(({ id, stem, options, answer, rationales, ...more }) =>
      item(id, stem, options, answer % options.length, {
        ...more,
        rationales: rationales.slice(0, options.length),
      }),
    );
  return fc.uniqueArray(one, { minLength: 1, maxLength: 3, selector: ({ id }) => id });
}

export const ITEMS = {
  everything: itemsOf(textOf(image), { extras: true }),
  withoutImages: itemsOf(textOf(), { extras: true }),
  // Plain text has no way to say that these delimiters are not a formula's.
  plain: itemsOf(
    lineOf(literalText.filter((text) => !/\$\$|\\[([]/.test(text)).map(escaped), formula),
    { extras: false },
  ),
};

export const seeded = (numRuns) => ({
  seed: Number(process.env.SEED ?? 8),
  numRuns: Number(process.env.RUNS ?? numRuns),
});
