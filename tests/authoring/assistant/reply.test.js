import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { draftsInReply } from '#itemwise/authoring/assistant/reply';
import { Problem } from '#itemwise/domain/problem';
import { DRAFTS, replyOf } from './replies.js';

const reply = replyOf(DRAFTS);
const draftsOf = (text) => draftsInReply(text).map(({ draft, reason }) => draft ?? reason);
const curly = (text) => text.replace(/(?<!\\)"((?:[^"\\]|\\.)*)"/g, '“$1”');

const AS_TOOLS_GIVE_IT = {
  'fenced, with chatter': reply,
  'a bare list on one line': JSON.stringify(DRAFTS),
  'a block for each': DRAFTS.map((one, at) => `**Question ${at + 1}**\n${replyOf([one])}`).join(
    '\n',
  ),
  'curly quotes': curly(reply),
  'trailing commas and Windows line ends': reply.replace(/(["\]}\d])\n/g, '$1,\r\n'),
  'copied from outside a code block': reply.replaceAll('\\\\', '\\'),
  'inner quotes not escaped': reply.replaceAll('\\"', '"'),
  'citation marks': reply
    .replaceAll('"quote"', '[cite_start]"quote"')
    .replaceAll('.",', '. [cite: 3, 4]",'),
};

for (const [name, text] of Object.entries(AS_TOOLS_GIVE_IT))
  test(`a reply is read whole: ${name}`, () => assert.deepEqual(draftsOf(text), DRAFTS));

test('wherever a reply is cut, each question is whole or reported, never completed', () => {
  const cuts = fc.integer({ min: reply.indexOf('"level"'), max: reply.length });
  const property = fc.property(cuts, (cut) =>
    draftsOf(reply.slice(0, cut)).forEach((draft, at) =>
      typeof draft === 'string'
        ? assert.match(draft, /cut short/)
        : assert.deepEqual(draft, DRAFTS[at]),
    ),
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('one in the wrong form costs no other, and its fields are named', () => {
  const odd = { ...DRAFTS[1], quote: undefined, answer: 'B' };
  assert.deepEqual(draftsOf(replyOf([DRAFTS[0], odd, DRAFTS[2]])), [
    DRAFTS[0],
    'It is not in the form that the prompt asks for: see quote, answer.',
    DRAFTS[2],
  ]);
});

test('prose, too many questions and any damage end in a clear refusal or a result', () => {
  assert.throws(
    () => draftsInReply('1. What is a delta?\nA. Land\nB. Sea'),
    /No question was found/,
  );
  assert.throws(() => draftsInReply('{"question": 1}'.repeat(101)), /at most 100 questions/);
  const damage = fc.tuple(
    fc.nat(reply.length),
    fc.nat(20),
    fc.stringMatching(/^[{}[\]"“\\:,]{0,4}$/),
  );
  const property = fc.property(damage, ([at, length, put]) => {
    try {
      assert.ok(draftsInReply(reply.slice(0, at) + put + reply.slice(at + length)).length >= 1);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});
