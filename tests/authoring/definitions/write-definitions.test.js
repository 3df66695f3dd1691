import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { test } from 'node:test';
import fc from 'fast-check';
import { otherDistractor } from '#itemwise/authoring/definitions/write-definitions';
import { flawsOf } from '#itemwise/authoring/flaws/find-flaws';
import { extractPath } from '#itemwise/materials/extract';
import { needsShared, sharedPath } from '../../support/shared.js';
import { COOKING, documentOf, POETRY, writeChoices as write } from './materials.js';

const conceptsOf = ({ items }) => items.map(({ concept }) => concept).sort();

/** The poems, and one more line among them. */
const withLine = (line) => [documentOf('poetry.md', `${POETRY.passages[0].text}\n${line}`)];
const balladItem = (line) =>
  write(withLine(line)).items.find(({ concept }) => /^ballads?$/.test(concept));

function assertSound(item, documents) {
  const { path, locator, quote } = item.source;
  const { passages } = documents.find((document) => document.path === path);
  assert.ok(
    passages.some((passage) => passage.locator === locator && passage.text.includes(quote)),
    quote,
  );
  assert.equal(new Set(item.options).size, 4);
  assert.equal(item.options[item.answer].toLowerCase(), item.concept.toLowerCase());
  assert.ok(item.explanation.toLowerCase().includes(item.concept.toLowerCase()), item.explanation);
  for (const [at, rationale] of item.rationales.entries())
    assert.equal(rationale === '', at === item.answer);
  assert.deepEqual(flawsOf(item), []);
}

test('asks for the term, offers others of its kind, and explains each', () => {
  const { items } = write([POETRY, COOKING]);
  assert.equal(items.length, 10);
  for (const item of items) {
    assertSound(item, [POETRY, COOKING]);
    assert.equal(
      new Set(item.options.map((option) => option.endsWith('ing'))).size,
      1,
      item.options.join(),
    );
  }
  const elegy = items.find(({ concept }) => concept === 'elegy');
  assert.equal(elegy.stem, 'Which term refers to a poem that mourns somebody who has died?');
  for (const at of [1, 2, 3])
    assert.ok(elegy.rationales[at].startsWith(`**${elegy.options[at]}**: a poem that`));
});

const MEANING = 'a poem that narrates a folk tale in short sung stanzas';
const ASKED = `Which term refers to ${MEANING}?`;

for (const [line, stem] of [
  [`A **ballad** is ${MEANING}.`, ASKED],
  [`A ballad is ${MEANING}.`, ASKED],
  [
    `In contrast, a **ballad** (or lay) is ${MEANING} (Child, 1882), and it is often anonymous.`,
    ASKED,
  ],
  [`The term *ballad* refers to ${MEANING} (Figure 2).`, ASKED],
  [`- **Ballad**: ${MEANING}`, ASKED],
  [`Ballad: ${MEANING}.`, ASKED],
  [`## Ballad\n\nA poem that narrates a folk tale in short sung stanzas`, ASKED],
  [`| Term | Definition |\n| --- | --- |\n| Ballad | ${MEANING} |`, ASKED],
  [`A **ballad** is ${MEANING} while a saga is a tale in prose.`, ASKED],
  [`In folklore, a **ballad** is ${MEANING}.`, `In folklore, which term refers to ${MEANING}?`],
  [
    `A poem that narrates a folk tale in short sung stanzas is called a **ballad**.`,
    'A poem that narrates a folk tale in short sung stanzas is called a(n) ________.',
  ],
]) {
  test(`reads: ${line.replaceAll('\n', ' ')}`, () => assert.equal(balladItem(line)?.stem, stem));
}

for (const [why, line] of [
  ['points elsewhere', 'A **ballad** is a poem that narrates these tales in short sung stanzas.'],
  ['points elsewhere', 'This kind of sung narrative poem is called a **ballad**.'],
  ['points elsewhere', 'A **ballad** is a poem that they narrate in short sung stanzas.'],
  ['needs a figure', 'A **ballad** is a poem with the sung stanzas shown in Figure 3.'],
  ['gives itself away', 'A **ballad** is a poem that a balladeer narrates in short sung stanzas.'],
  ['is a remark', 'A **ballad** is an important part of the folk tradition of many countries.'],
  ['says too little', 'A **ballad** is a kind of poem.'],
  ['is a question', `Is it true that a **ballad** is ${MEANING}?`],
  ['is an offered answer', `1. Which is right?\n   1. A **ballad** is ${MEANING}.`],
  ['is code', `\`\`\`\nA **ballad** is ${MEANING}.\n\`\`\``],
  ['is housekeeping', '**Ballad**: a poem that you recite for a tenth of your final mark.'],
]) {
  test(`leaves out what ${why}: ${line.replaceAll('\n', ' ')}`, () => {
    assert.equal(balladItem(line), undefined);
    assert.ok(write(withLine(line)).items.length >= 5);
  });
}

for (const [relation, key, rival, lines] of [
  [
    'a parent in the dictionary',
    'sonnet',
    'Literary work',
    'A **literary work** is a text that somebody composed with artistic intent.',
  ],
  [
    'a synonym in the dictionary',
    'elegy',
    'Lament',
    'A **lament** is a poem that voices grief aloud at a funeral.',
  ],
  [
    'a synonym in the text',
    'haiku',
    'Hokku',
    'A **hokku** is a poem that opens a linked sequence of verses. The haiku, also called the hokku, is brief.',
  ],
  [
    'a child in the text',
    'ode',
    'Epinicion',
    'An **epinicion** is an ode that celebrates the winner of an athletic contest.',
  ],
  [
    'a longer form of the name',
    'sonnet',
    'Curtal sonnet',
    'A **curtal sonnet** is a poem that shrinks a fixed form to eleven rows.',
  ],
  [
    'the same definition',
    'limerick',
    'Learic',
    'A **learic** is a poem that tells a comic story in five bouncing lines.',
  ],
]) {
  test(`never offers ${relation}`, () => {
    const documents = withLine(lines);
    const item = write([POETRY]).items.find(({ concept }) => concept === key);
    const options = [item.options[item.answer]];
    for (let other; (other = otherDistractor({ ...item, options }, documents));)
      options.push(other.text);
    assert.ok(options.length >= 4 && !options.includes(rival), options.join());
  });
}

test('the same seed gives the same quiz, and other seeds other quizzes', () => {
  const quiz = (seed) => write([POETRY, COOKING], { count: 4, seed });
  assert.deepEqual(quiz(3), quiz(3));
  assert.ok(new Set([1, 2, 3, 4, 5].map((seed) => conceptsOf(quiz(seed)).join())).size > 1);
});

test('draws evenly on the files', () => {
  for (const seed of [1, 2, 3]) {
    const { items, shortfall } = write([POETRY, COOKING], { count: 6, seed });
    assert.equal(items.filter(({ source }) => source.path === 'poetry.md').length, 3);
    assert.equal(shortfall, null);
  }
});

test('keeps to the topics, and says when they are the limit', () => {
  const quiz = write([POETRY, COOKING], { count: 8, topics: ['cooking methods'] });
  assert.deepEqual(conceptsOf(quiz), ['blanching', 'braising', 'grilling', 'poaching', 'steaming']);
  assert.match(quiz.shortfall, /^Only 5 of 8 questions.*widen the topics/);
});

test('does not ask again what is in the quiz or was turned down, however it was worded', () => {
  const [first, second] = write([POETRY]).items;
  const edited = { stem: 'Name it.', options: ['prose', `The *${second.concept}*`], answer: 1 };
  const rest = conceptsOf(write([POETRY], { existing: [first], rejected: [edited] }));
  assert.equal(rest.length, 3);
  assert.ok(!rest.includes(first.concept) && !rest.includes(second.concept));
});

test('takes nothing from a syllabus or an answer key', () => {
  const quiz = write([
    { ...POETRY, path: 'syllabus.md' },
    { ...COOKING, path: 'exam-1-answers.md' },
  ]);
  assert.deepEqual(quiz.items, []);
  assert.match(quiz.shortfall, /2 files were left out as syllabus/);
});

const GLOSARIO = {
  path: 'música.md',
  passages: [
    {
      locator: 'Glosario',
      text: `## Glosario
**acorde**: Conjunto de tres o más notas que suenan juntas.
**escala**: Serie de notas ordenadas desde la más grave hasta la más aguda.
**compás**: Grupo regular de pulsos que organiza una pieza musical.
**timbre**: Cualidad que distingue dos instrumentos cuando tocan notas iguales.
**intervalo**: Distancia de altura que separa dos notas cualesquiera.`,
    },
  ],
};

test('reads a glossary in another language, and never mixes languages', () => {
  const { items } = write([POETRY, GLOSARIO], { language: 'Español' });
  assert.ok(items.length >= 3);
  for (const item of items) {
    assertSound(item, [GLOSARIO]);
    assert.match(item.stem, /^¿Qué término/);
  }
  assert.equal(write([POETRY, GLOSARIO], { language: 'en-GB' }).items.length, 5);
});

test('says so when the language is beyond it', () => {
  const japanese = documentOf('講義.md', '**俳句**とは、十七音で自然の一瞬を描く詩である。');
  assert.match(write([japanese]).shortfall, /^No questions.*1 file was left out as not in English/);
  const translated = write([POETRY], { language: 'Japanese' });
  assert.deepEqual(translated.items, []);
  assert.match(translated.shortfall, /asked for in Japanese.*nothing is translated/);
});

test('offers a new wrong option for a question that somebody else wrote', () => {
  const question = {
    stem: 'What did Petrarch mostly write?',
    options: ['the sonnet', 'an ode', 'elegies'],
    answer: 0,
  };
  const other = otherDistractor(question, [POETRY, COOKING]);
  assert.match(other.text, /^(limerick|haiku)$/);
  assert.match(other.rationale, /a poem that/);
  assert.equal(
    otherDistractor({ ...question, options: ['It was all in Latin', 'Odes'] }, [POETRY]),
    null,
  );
});

test('whatever is scattered through the text, each item is sound', () => {
  const { text } = POETRY.passages[0];
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 6 }),
    fc.constantFrom('*', '**', '\\(', '(', '`', '|', '\n', '$&', ': ', ' is called ', '\n# '),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(text.length), piece), { maxLength: 5 }), (edits) => {
      const damaged = edits.reduce(
        (sofar, [at, added]) => sofar.slice(0, at) + added + sofar.slice(at),
        text,
      );
      const documents = [documentOf('poetry.md', damaged)];
      for (const item of write(documents).items) assertSound(item, documents);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('each sample lecture gives a quiz by itself', async () => {
  const { documents } = await extractPath(
    fileURLToPath(new URL('../../../samples/geology', import.meta.url)),
  );
  for (const lecture of documents.filter(({ path }) => path.startsWith('lecture'))) {
    const { items } = write([lecture], { count: 10 });
    assert.ok(items.length >= 8, lecture.path);
    for (const item of items) assertSound(item, documents);
  }
});

const TEXTBOOK = 'questions/biology/materials';
test('a textbook gives fifty, from nearly every chapter', needsShared(TEXTBOOK), async () => {
  const { documents } = await extractPath(sharedPath(TEXTBOOK));
  const { items } = write(documents);
  assert.equal(items.length, 50);
  for (const item of items) assertSound(item, documents);
  assert.ok(new Set(items.map(({ source }) => source.path)).size >= documents.length - 2);
  const [easier, hardest] = ['easier', 'hardest'].map(
    (difficulty) => write(documents, { difficulty }).items,
  );
  const endingAlike = (quiz) =>
    quiz.flatMap(({ options: [key, ...wrong] }) =>
      wrong.filter((option) => option.slice(-3) === key.slice(-3)),
    ).length;
  assert.ok(endingAlike(hardest) > endingAlike(easier));
});

test("a hidden file's words explain only the questions that come from it", () => {
  const [heading, ...lines] = POETRY.passages[0].text.split(/\n+/);
  const open = documentOf('open.md', [heading, '', ...lines.slice(0, 3)].join('\n'));
  const secret = documentOf('secret.md', [heading, '', ...lines.slice(3)].join('\n'));
  const reasonsIn = (path, hidden) =>
    write([open, { ...secret, hidden }])
      .items.filter(({ source }) => source.path === path)
      .flatMap(({ rationales }) => rationales)
      .join(' ');
  assert.match(reasonsIn('open.md', false), /lofty|syllables/);
  assert.doesNotMatch(reasonsIn('open.md', true), /lofty|syllables/);
  assert.match(reasonsIn('secret.md', true), /lofty|syllables/);
});
