// Sample banks, and ways to see what a reading of one means.
import { fromChoice } from '#itemwise/domain/choice-question';
import { imageNameOf } from '#itemwise/domain/images';
import { lineOf } from '#itemwise/formats/banks/jsonl/write';
import { readBank } from '#itemwise/formats/banks/read';
import { writeBank } from '#itemwise/formats/banks/write';
import { questionMarkdown, renderWith } from '#itemwise/formats/markdown';
import { png } from '../../support/bank-files.js';
import { sampleQuestions } from '../../support/kinds.js';

export const IMAGES = new Map(
  [png(0, 20, 20), png(0, 30, 30)].map((bytes) => [imageNameOf(bytes), bytes]),
);
export const [SMALL, LARGE] = IMAGES.keys();

/** Tests give and get questions as lines of JSONL, with a single choice's empty feedback filled in. */
export const item = (id, stem, options, answer, more = {}) => ({
  ...{ id, kind: 'single', points: 1, stem, options, answer },
  ...{ explanation: '', rationales: options.map(() => ''), concept: '', ...more },
});

export const SAMPLE = {
  title: 'Odds & ends',
  images: IMAGES,
  items: [
    item('plain', 'E. coli divides: which word fits?', ['fission', 'fusion', 'café'], 0),
    item(
      'literal',
      'Is 2\\*3\\*4 < $5, and is <b> a tag {or not}?',
      ['= 24', '~ #1', '%50% -> a'],
      1,
    ),
    item(
      'maths',
      'Solve \\(x^{2} < \\frac{a}{b}\\).',
      ['\\(x = 1\\)', '\\(x \\ne 1\\)', 'H₂O'],
      2,
      {
        explanation: 'Since\n\n\\[\\begin{matrix} a & b \\\\ c & d \\end{matrix}\\]',
        rationales: ['Too **small**.', 'Too large.', 'Yes.'],
        concept: 'Algebra/roots',
      },
    ),
    item('true', 'Granite is igneous.', ['True', 'False'], 0, {
      rationales: ['Right.', 'It cools from magma.'],
      concept: 'Rocks',
    }),
    item('false', 'Marble is igneous.', ['True', 'False'], 1, {
      explanation: 'It is metamorphic.',
      rationales: ['It began as limestone.', ''],
      concept: 'Rocks',
    }),
    item(
      'code',
      'What prints?\n\n```python\nif a < b:\n\n    print({"k": "\\n"})\n```',
      ['`a*b`', '`None`'],
      1,
    ),
    item(
      'table',
      'Which is heavier?\n\n| Rock | Mass |\n| --- | --- |\n| A | 2 kg |',
      ['A', 'B'],
      0,
    ),
    item(
      'image',
      `Name it: ![a small square](image:${SMALL})`,
      [`![large](image:${LARGE})`, 'none'],
      0,
      {
        explanation: `See ![it](image:${LARGE})`,
      },
    ),
  ],
};

/** A sample of each kind, as a bank holds it. */
export const everyKind = () =>
  Object.entries(sampleQuestions()).map(([id, question]) => ({
    ...question,
    id,
    concept: '',
    section: null,
  }));

export function asLine(question) {
  const line = lineOf(question);
  return line.kind === 'single' ? item(line.id, line.stem, line.options, line.answer, line) : line;
}

/** `questions` are as they were read, and `bank.items` are their lines. */
export async function read(name, content, options) {
  const reading = await readBank(name, Buffer.from(content), options);
  const questions = reading.bank.items;
  return { ...reading, questions, bank: { ...reading.bank, items: questions.map(asLine) } };
}

/** A line that `item` made, as a bank holds it. */
export const asQuestion = ({ id, concept, ...line }) => ({
  ...fromChoice(line),
  id,
  concept,
  section: null,
});

/** Writes lines that `item` made, or questions, as one file. */
export async function write(format, bank) {
  const items = bank.items.map((one) => (one.body ? one : asQuestion(one)));
  const { files, ...rest } = await writeBank(format, { ...bank, items });
  return { bytes: files[0], ...rest };
}

export const reasons = ({ leftOut }) => leftOut.map(({ reason }) => reason).join('\n');

const markdown = questionMarkdown((tex, display) => `<math ${display}>${tex.trim()}</math>`);

/** The HTML that a student would get, without the differences that do not show. */
export const shown = (text) =>
  renderWith(markdown, text)
    .replace(/<pre>[^]*?<\/pre>|\s+/g, (found) => (found[0] === '<' ? found : ' '))
    .replace(/<\/p> <p>/g, '¶')
    .replace(/<\/?p>/g, '')
    .trim();

/** Lines of JSONL as a bank holds them. They may show any of `IMAGES`. */
export async function readLines(lines) {
  const images = Object.fromEntries(
    [...IMAGES].map(([name, bytes]) => [name, bytes.toString('base64')]),
  );
  const reading = await read(
    'bank.jsonl',
    lines.map((line) => JSON.stringify({ ...line, images })).join('\n'),
  );
  if (reading.questions.length < lines.length) throw new Error(reasons(reading));
  return reading.questions;
}
