import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { BANK_FORMATS } from '#itemwise/domain/bank';
import { KIND_NAMES } from '#itemwise/domain/kinds/index';
import { faultOf } from '#itemwise/domain/question';
import { identityOf, keysAfterTrip } from '#itemwise/formats/banks/identity';
import { linesOf, seeded } from './arbitrary.js';
import { everyKind, IMAGES, read, readLines, reasons, write } from './banks.js';
import { creditsOf, responsesTo } from './responses.js';

const holding = (features) => Object.fromEntries(features.split(' ').map((name) => [name, true]));
const SHEET = holding('points order sections exact allOrNothing mixedGaps calculatedChoice guides');
const HOLDS = {
  jsonl: { ...SHEET, ...holding('images partial wildcards') },
  moodle: holding(
    'images points order sections partial wildcards exact mixedGaps calculatedChoice guides',
  ),
  qti: holding('images points order sections exact allOrNothing guides'),
  gift: holding('images partial wildcards'),
  csv: SHEET,
  xlsx: SHEET,
};
const NO_CODEC = { gift: ['calculated', 'blanks'] };

const trip = async (format, items) => {
  const written = await write(format, { title: 'Bank', items, images: IMAGES });
  return { written, back: await read(`bank.${BANK_FORMATS[format].extension}`, written.bytes) };
};

function meaning(question) {
  const { kind, points, keepOrder, concept, section, stimulus, body } = question;
  const { words, explanation } = identityOf(question);
  return {
    kind,
    words,
    explanation,
    points,
    keepOrder,
    concept,
    section,
    unit: body.unit,
    hasPassage: stimulus !== null,
    guide: identityOf({
      ...question,
      feedback: { explanation: question.key.guide ?? '', rationales: {} },
    }).explanation,
  };
}

for (const [format, holds] of Object.entries(HOLDS)) {
  for (const kind of KIND_NAMES.filter((one) => !NO_CODEC[format]?.includes(one))) {
    test(`${kind} questions read and mark the same after a trip through ${format}`, () =>
      fc.assert(
        fc.asyncProperty(linesOf(holds)[kind], async (line) => {
          const [question] = await readLines([line]);
          const { written, back } = await trip(format, [question]);
          assert.equal(written.written, 1, reasons(written));
          const [returned] = back.questions;
          assert.ok(returned, reasons(back));
          assert.equal(faultOf(returned), null);
          assert.deepEqual(meaning(returned), meaning(question), JSON.stringify(back.bank.items));
          const responses = responsesTo(question);
          assert.deepEqual(creditsOf(returned, responses), creditsOf(question, responses));
          // Importing it again finds that the bank has it.
          const { key } = identityOf(returned);
          if (key !== identityOf(question).key)
            assert.deepEqual(await keysAfterTrip(format, [question]), [key]);
        }),
        seeded(format === 'xlsx' ? 4 : 12),
      ));
  }
}

test('what a format cannot hold of each kind is listed', async () => {
  const expected = {
    jsonl: [],
    csv: [],
    moodle: ['calculated: constraints', 'calculatedChoice: constraints'],
    qti: [
      'calculated: constraints',
      'calculatedChoice: with options',
      'blanks: all typed',
      'essay: guide',
    ],
    gift: [
      'multiple: marks',
      'calculated: kind',
      'calculatedChoice: kind',
      'blanks: kind',
      'matching: marks',
      'essay: guide',
      'essay: marks',
    ],
    aiken: [
      'single: feedback',
      ...everyKind()
        .slice(1)
        .map(({ id }) => `${id}: kind`),
    ],
  };
  for (const [format, losses] of Object.entries(expected)) {
    const { written, back } = await trip(format, everyKind());
    const about = /constraints|with options|all typed|guide|marks|kind|feedback/;
    assert.deepEqual(
      written.leftOut.map(({ name, reason }) => `${name}: ${about.exec(reason)}`),
      losses,
      format,
    );
    assert.deepEqual([back.questions.length, back.leftOut], [written.written, []], format);
  }
});

test('Moodle XML has its HTML in CDATA, where Moodle keeps the space between two tags', async () => {
  const items = await readLines([{ stem: '**Two** *bays*', options: ['a', 'b'], answer: 0 }]);
  assert.match(
    String((await trip('moodle', items)).written.bytes),
    /CDATA\[<strong>Two<\/strong> <em>/,
  );
});

test('a weight that would make Moodle refuse the file is changed, and listed', async () => {
  const options = Array.from({ length: 13 }, (_, at) => `option ${at}`);
  const items = await readLines([
    { stem: 'Q', options: ['a', 'b'], answer: 0, credits: [1, 0.47] },
    { kind: 'multiple', stem: 'Q', options, answers: [...options.keys()].slice(2) },
  ]);
  const { written, back } = await trip('moodle', items);
  assert.deepEqual(
    back.bank.items.map(({ credits }) => credits),
    [[1, 0.5]],
  );
  assert.match(reasons(written), /nearest that Moodle allows.*\n.*among 11 right options/);
});

test('a pool that an LMS would draw or weigh differently is listed', async () => {
  const items = everyKind()
    .slice(0, 2)
    .map((one) => ({ ...one, section: { title: 'Tides', draw: 1 } }));
  assert.match(reasons((await trip('qti', items)).written), /group gets the marks of its first/);
  assert.match(
    reasons((await trip('moodle', items)).written),
    /add 1 random question from the category “Tides”/,
  );
});

test('a question whose concept has the name of a pool stays out of its draw', async () => {
  const section = { title: 'Tides', draw: 1 };
  const items = everyKind()
    .slice(0, 3)
    .map((one, at) => ({ ...one, concept: 'Tides', section: at === 0 ? null : section }));
  const { back } = await trip('moodle', items);
  assert.deepEqual(
    back.bank.items.map((one) => [one.concept, one.section ?? null]),
    items.map((one) => [one.concept, one.section]),
  );
});
