import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { itemwise, scratchFolder } from '../../support/cli.js';
import { DRAFTS, LECTURE, replyOf } from './replies.js';

const folder = scratchFolder();
const saved = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
const lecture = saved('rivers.md', LECTURE);

test('--prompt prints the material and the order, with no model', async () => {
  const { status, stdout } = await itemwise(['generate', lecture, '--prompt', '--count', '3']);
  assert.equal(status, 0);
  assert.match(stdout, /Base level is the lowest[^]*Write 3 questions/);
});

test('--reply gives the sound questions with their sources, and names the rest', async () => {
  const reply = saved('reply.txt', replyOf(DRAFTS).slice(0, -200));
  const { status, stdout } = await itemwise(['generate', lecture, '--reply', reply, '--json']);
  assert.equal(status, 0);
  const { items, shortfall } = JSON.parse(stdout);
  assert.deepEqual(
    items.map(({ options, answer, source }) => [options[answer], source.path]),
    [
      ['Outside the bend', 'rivers.md'],
      ['24 m³/s', 'rivers.md'],
    ],
  );
  assert.match(shortfall, /Number 3 .*cut short/);
});

test('a reply in prose is an error that says what to ask for', async () => {
  const reply = saved('prose.txt', 'Here are some ideas for your quiz.');
  const { status, stderr } = await itemwise(['generate', lecture, '--reply', reply]);
  assert.notEqual(status, 0);
  assert.match(stderr, /No question was found/);
});
