import fc from 'fast-check';
import { IMAGES, item, shown } from './banks.js';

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

const distinct = (text, minLength, maxLength) =>
  fc.uniqueArray(text, { minLength, maxLength, selector: shown });

function itemsOf(text, { extras }) {
  const optional = (arbitrary) => (extras ? fc.oneof(fc.constant(''), arbitrary) : fc.constant(''));
  const options = fc.oneof(fc.constant(['True', 'False']), distinct(text, 2, 5));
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

const where = (condition, arbitrary, otherwise) => (condition ? arbitrary : fc.constant(otherwise));
const some = (arbitrary, maxLength = 3) => fc.array(arbitrary, { minLength: 1, maxLength });
const number = fc.oneof(
  fc.integer({ min: -999, max: 99_999 }),
  fc
    .tuple(fc.integer({ min: -9999, max: 9999 }), fc.integer({ min: -25, max: 25 }))
    .map(([digits, power]) => Number(`${digits}e${power}`)),
);
const notMaths = literalText.filter((text) => !/\$\$|\\[([]|\[\[/.test(text));

/** Lines of JSONL of each kind, with only what `holds` says that a format can hold. */
export function linesOf(holds) {
  const text = textOf(...(holds.images ? [image] : []));
  const share = where(holds.partial, fc.constantFrom(1, 0.5, 0.25, 0.1), 1);
  /** The first earns the whole mark. */
  const credited = (answers) =>
    answers.map((answer, at) => ({ ...answer, credit: at === 0 ? 1 : answer.credit }));
  const unit = fc.constantFrom('', 'm/s', '°C', '<&>');
  const near = fc
    .record({
      value: number,
      part: fc.constantFrom(0, 0.01, 0.5),
      relative: fc.boolean(),
      credit: share,
    })
    .map(({ part, ...answer }) => ({
      ...answer,
      tolerance: answer.relative ? part : Number((part * Math.abs(answer.value)).toPrecision(3)),
    }));
  const numeric = fc.record({ answers: some(near).map(credited) });
  const typed = fc.record({
    text: literalText.filter((one) => !one.includes('->') && !/\\\*/.test(one)),
    credit: share,
    wildcard: where(holds.wildcards, fc.boolean(), false),
  });
  const shortText = fc.record({
    answers: some(typed).map(credited),
    exact: where(holds.exact, fc.boolean(), false),
  });
  const choice = (option) =>
    fc
      .tuple(option, fc.array(fc.oneof(fc.constant(0), share), { minLength: 5, maxLength: 5 }))
      .map(([options, credits]) => ({
        options,
        answer: 1,
        credits: [0, ...credits].slice(0, options.length),
      }));
  const plainOptions = fc.uniqueArray(notMaths, { minLength: 2, maxLength: 4 });
  const gap = (kind, fields) =>
    fc
      .tuple(fields, where(holds.mixedGaps, fc.integer({ min: 1, max: 3 }), 1))
      .map(([own, weight]) => ({ kind, weight, ...own }));
  const [typedGap, dropDown] = [
    gap(
      'text',
      shortText.map((one) => ({ ...one, exact: one.exact && holds.mixedGaps })),
    ),
    gap('single', choice(plainOptions)),
  ];
  const gaps = holds.mixedGaps
    ? some(fc.oneof(typedGap, dropDown, gap('numeric', numeric)))
    : fc.oneof(some(typedGap), some(dropDown));
  const formula = fc.constantFrom(
    'a / b',
    '-a ^ 2 + b',
    'sqrt(a) * pi - log(b)',
    'exp(a / 50) / log10(b + 1)',
    'round(a / b, 2) + a mod b',
    '2a - (b - 1e-3)',
  );
  const own = {
    single: choice(distinct(text, 2, 5)),
    multiple: fc.record({
      options: distinct(text, 3, 5),
      answers: fc.subarray([0, 1], { minLength: 1 }),
      partCredit: where(holds.allOrNothing, fc.boolean(), true),
    }),
    numeric: fc.tuple(numeric, unit).map(([fields, one]) => ({ ...fields, unit: one })),
    text: shortText,
    calculated: fc
      .record({
        formula,
        unit: fc.constantFrom('', 'm/s'),
        tolerance: fc.constantFrom(0.01, 0.5),
        relative: fc.boolean(),
        isChoice: where(holds.calculatedChoice, fc.boolean(), false),
      })
      .map(({ isChoice, ...fields }) => ({
        ...fields,
        lead: 'With {{a}} and \\(\\frac{{{b}}}{2}\\).',
        variables: [
          { name: 'a', min: 2, max: 90, decimals: 0 },
          { name: 'b', min: 1.5, max: 9, decimals: 1 },
        ],
        options: isChoice ? [`7 + (${fields.formula}) * 2`, fields.formula] : [],
      })),
    blanks: gaps.map((all) => ({
      gaps: all,
      lead: all.map((_, at) => `word [[${at + 1}]]`).join(' '),
      points: all.reduce((sum, { weight }) => sum + weight, 0),
    })),
    matching: fc
      .record({
        prompts: distinct(text, 2, 3),
        options: fc.uniqueArray(notMaths.map(escaped), {
          minLength: 3,
          maxLength: 4,
          selector: shown,
        }),
        picks: fc.array(fc.nat(2), { minLength: 3, maxLength: 3 }),
      })
      .map(({ picks, ...fields }) => ({
        ...fields,
        answers: picks.slice(0, fields.prompts.length),
      })),
    essay: fc.record({ guide: where(holds.guides, words, '') }),
  };
  const common = fc.record({
    stem: text.filter((one) => !/\[\[|\[a\]|\{[ab]\}/.test(one)),
    stimulus: fc.oneof(fc.constant(''), words),
    explanation: fc.oneof(fc.constant(''), words),
    points: where(holds.points, fc.constantFrom(1, 2, 0.5, 0), 1),
    concept: fc.constantFrom('', 'Tides', 'AC/DC'),
    section: where(
      holds.sections,
      fc.constantFrom(null, { title: 'Pool / 1', draw: 2 }, { title: 'Part B', draw: null }),
      null,
    ),
  });
  const lineOfKind = (kind) =>
    fc
      .tuple(common, own[kind], where(holds.order, fc.boolean(), false))
      .map(([shared, { lead, ...fields }, keepOrder]) => ({
        ...{ kind, ...shared, keepOrder, ...fields },
        stem: lead ? `${lead}\n\n${shared.stem}` : shared.stem,
      }));
  return Object.fromEntries(Object.keys(own).map((kind) => [kind, lineOfKind(kind)]));
}

export const seeded = (numRuns) => ({
  seed: Number(process.env.SEED ?? 8),
  numRuns: Number(process.env.RUNS ?? numRuns),
});
