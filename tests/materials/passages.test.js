import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { distinctDocuments } from '#itemwise/materials/distinct';
import { inlineMarkdown } from '#itemwise/materials/passages/inline';
import { toPassages } from '#itemwise/materials/passages/sections';
import { documentPurpose } from '#itemwise/materials/purpose';
import { parseFile } from '#itemwise/materials/readers/index';
import { plainText } from '#itemwise/materials/words';

const squeezed = (text) => text.replace(/\s/g, '');

test('cutting into passages loses no text, bounds their size and keeps locators unique', () => {
  const block = fc
    .tuple(
      fc.constantFrom('Tides turn. ', 'word ', 'x', '潮。', 'line\n'),
      fc.integer({ min: 1, max: 3000 }),
    )
    .map(([unit, times]) => unit.repeat(times).trim());
  const section = fc.record({
    title: fc.constantFrom(undefined, 'Tides', 'Tides (part 2)'),
    blocks: fc.array(block, { maxLength: 4 }),
  });
  fc.assert(
    fc.property(fc.array(section, { maxLength: 4 }), (sections) => {
      const { passages } = toPassages(sections);
      assert.equal(
        squeezed(passages.map(({ text }) => text).join('')),
        squeezed(sections.flatMap(({ blocks }) => blocks).join('')),
      );
      assert.ok(passages.every(({ text }) => text.length <= 2000));
      assert.equal(new Set(passages.map(({ locator }) => locator)).size, passages.length);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('each piece of a long table has the header, and of long code the fences', () => {
  const table = `| a | b |\n| --- | --- |${'\n| one | two |'.repeat(400)}`;
  const code = `\`\`\`c${'\nstep();'.repeat(600)}\n\`\`\``;
  const { passages } = toPassages([{ blocks: [table] }, { blocks: [code] }]);
  assert.ok(passages.length > 4);
  for (const { text } of passages) assert.match(text, /^\| a \| b \|\n\| ---|^```c\n[^`]+```$/);
});

test('text that looks like Markdown reads back as it was written', () => {
  const piece = fc.constantFrom('a', '2', ' ', '*', '_', '`', '[', '](', ')', '<b>', '\\*', '# ');
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 20 }), (middle) => {
      const text = `x${middle}x`;
      assert.equal(squeezed(plainText(inlineMarkdown([{ text }]))), squeezed(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('no jumble of markup makes a text reader fail', async () => {
  const marks = String.raw`word { } $ $$ \ \\ & % # #1 [ ] \( \[ \begin{frame} \end{frame} \item \def\a \a
    \begin{tabular} \newcommand \iffalse \else \fi \textbf <table> <td> <li> </ul> <dt> <math> <pre> --- ** ~~~ |`;
  const piece = fc.constantFrom(...marks.split(/\s+/), ' ', '\n', '\n\n');
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('a.tex', 'a.md', 'a.html', 'a.txt'),
      fc.string({ unit: piece, maxLength: 30, size: 'max' }),
      async (path, text) => {
        const { reason = '' } = await parseFile({ path, bytes: Buffer.from(text), macros: [] });
        assert.doesNotMatch(reason, /^Damaged/);
      },
    ),
    { seed: 1, numRuns: 600 },
  );
});

const documentOf = (path, ...texts) => ({
  path,
  passages: texts.map((text, position) => ({ locator: `page ${position + 1}`, text })),
});
const prose = (topic) => Array.from({ length: 60 }, (_, step) => `${topic}${step}`).join(' ');

test('a lecture in three formats counts once, in the cleanest, whatever the order', () => {
  const copies = [
    documentOf('week1.pdf', `${prose('wind')} page one`),
    documentOf('week1.pptx', `**Wind** ${prose('wind')}`),
    documentOf('handouts/wind.docx', prose('wind')),
    documentOf('week2.pdf', prose('rain')),
  ];
  for (const given of [copies, copies.toReversed()]) {
    const { documents, skipped } = distinctDocuments(given);
    assert.deepEqual(documents.map(({ path }) => path).sort(), ['week1.pptx', 'week2.pdf']);
    assert.deepEqual(
      skipped.map(({ reason }) => reason),
      Array(2).fill('Same content as week1.pptx.'),
    );
  }
});

test('a closing slide shared by different lectures is kept once', () => {
  const thanks = 'Thanks to the department for these slides.';
  const { documents } = distinctDocuments([
    documentOf('a.pptx', prose('wind'), thanks),
    documentOf('b.pptx', prose('rain'), thanks),
  ]);
  assert.deepEqual(
    documents.map(({ passages }) => passages.length),
    [2, 1],
  );
});

test('keys, set work and syllabuses are told from lectures that only sound like them', () => {
  const purposes = {
    'Exam1_AnswerKey.pdf': 'answer-key',
    'hw3-solutions.pdf': 'answer-key',
    'homework/week2.docx': 'assessment',
    'Midterm.pdf': 'assessment',
    'CHEM101 Syllabus.pdf': 'logistics',
    'Acids and solutions.pptx': 'teaching',
    'public-key.pdf': 'teaching',
    'hypothesis tests.tex': 'teaching',
    'exam review.pdf': 'teaching',
    'Answer keys/Week 3.pdf': 'answer-key',
    'Solutions/ps3.pdf': 'answer-key',
    'practice-exams/spring.docx': 'assessment',
    'Week 6: Speciation (Quiz 3)/Lecture 12.pdf': 'teaching',
    'Exercise physiology/Exercise and muscles.pdf': 'teaching',
    'Syllabus and cell basics/Cells.pdf': 'teaching',
  };
  for (const [path, purpose] of Object.entries(purposes)) {
    assert.equal(documentPurpose(documentOf(path, 'Some text.')), purpose, path);
  }
});

const numbered = (line) => [1, 2, 3, 4].map(line).join('\n');
const CHOICES = (n) => `${n}. Which rock is number ${n}?\n\nA. Basalt\n\nB. Shale`;
const LECTURE = `Rocks are grouped by how they form. ${prose('rock')}`;

for (const [path, text, purpose] of [
  ['Test 1.pdf', LECTURE, 'assessment'],
  ['PS2.pdf', `## Problem Set 2\n\nSolutions\n\n${LECTURE}`, 'answer-key'],
  ['week4.pdf', `# Geology Exam 2: Solutions\n${LECTURE}`, 'answer-key'],
  ['week4.pdf', `GEOL 101\n\nSolutions to Homework 3\n\n${LECTURE}`, 'answer-key'],
  ['week4.pdf', `GEOL 101, Spring 2020\n\n**Final Examination**\n\n${LECTURE}`, 'assessment'],
  ['week4.pdf', `Rocks\n\nName: \\_\\_\\_\\_\\_\n\n${LECTURE}`, 'assessment'],
  ['week4.pdf', numbered((n) => `Describe bed ${n} in full. (5 points)`), 'assessment'],
  ['week4.pdf', numbered(CHOICES), 'assessment'],
  ['week4.pdf', numbered((n) => `${CHOICES(n)}\n\n**Answer:** B`), 'answer-key'],
  ['week4.pdf', numbered((n) => `${n}. C`), 'answer-key'],
  ['week4.pdf', `# Lecture 5: Rocks\n\nHomework 2 solutions\n\n${LECTURE}`, 'teaching'],
  ['week4.pdf', `# Rocks\n\nExam 2 is on Friday\n\n${LECTURE}`, 'teaching'],
  ['week4.pdf', `# Exam 2 review\n${LECTURE}`, 'teaching'],
  ['week4.pdf', `# Chapter 11\n\nSolutions\n\n${LECTURE}`, 'teaching'],
  ['week4.pdf', `# The neurological exam\n${LECTURE}`, 'teaching'],
  ['week4.pdf', `# Variables and assignment\n${LECTURE}`, 'teaching'],
  ['week4.pdf', `${LECTURE}\n${numbered((n) => `${CHOICES(n)}\nSolution: B`)}`, 'teaching'],
  ['week4.pdf', `Problem Set 3 (due 4 May)\n\n${LECTURE}`, 'assessment'],
  ['week4.pdf', `# Rocks\n\nHomework 2 due Friday\n\n${LECTURE}`, 'teaching'],
  ['The Turing test.pdf', LECTURE, 'teaching'],
]) {
  test(`${path}, opening ${JSON.stringify(text.slice(0, 40))}, is ${purpose}`, () => {
    assert.equal(documentPurpose(documentOf(path, text)), purpose);
  });
}

test('a lecture and its PDF count once under different names, but two drafts both stay', () => {
  const [slides, extra] = [prose('wind'), prose('footer').slice(0, 180)];
  const kept = (path) =>
    distinctDocuments([
      documentOf('Lecture 3.pptx', `${slides} ${extra.replaceAll('footer', 'spoken')}`),
      documentOf(path, `${slides} ${extra}`),
    ]).documents.length;
  assert.deepEqual([kept('wind-handout.pdf'), kept('Lecture 4.pptx')], [1, 2]);
});
