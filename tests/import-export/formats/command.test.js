import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { itemwise, scratchFolder } from '../../support/cli.js';

const folder = scratchFolder();
const GIFT =
  '::rock::Which is igneous?{=basalt ~All of the above#No}\n\n::why::Explain.{}\n\n::note::Read on.\n';
const bank = join(folder, 'bank.gift');
writeFileSync(bank, GIFT);

test('convert writes the bank alone to stdout, and its losses to stderr', async () => {
  const { status, stdout, stderr } = await itemwise(['convert', bank, '--to', 'aiken']);
  assert.equal(status, 0);
  assert.equal(stdout, 'Which is igneous?\nA) basalt\nB) All of the above\nANSWER: A\n');
  assert.match(stderr, /Left out 1 question in reading .*\n.*description.*\n +note \(line 5\)/);
  assert.match(stderr, /Left out 1 question in writing Aiken:\n.*Essay.*\n +why \(question 2\)/);
  assert.match(stderr, /Changed 1 question in writing Aiken:\n.*no feedback.*\n +rock/);
});

test('check reads what convert wrote', async () => {
  const out = join(folder, 'bank.zip');
  const converted = await itemwise(['convert', bank, '--to', 'qti', '--out', out, '--json']);
  const { from, written, leftOut } = JSON.parse(converted.stdout);
  assert.deepEqual([from, written, leftOut.map(({ name }) => name)], ['gift', 2, ['note']]);
  const [{ id, flaws }, essay] = JSON.parse(
    (await itemwise(['check', out, '--json'])).stdout,
  ).items;
  assert.equal(id, 'rock');
  assert.deepEqual([essay.id, essay.kind, essay.checked, essay.flaws], ['why', 'essay', false, []]);
  assert.ok(flaws.some(({ rule }) => rule === 'all-of-the-above'));
});

test('check still finds an option that is there twice', async () => {
  const twice = join(folder, 'twice.jsonl');
  writeFileSync(
    twice,
    JSON.stringify({ stem: 'Which?', options: ['oak', 'elm', 'oak'], answer: 1 }),
  );
  const [{ flaws }] = JSON.parse((await itemwise(['check', twice, '--json'])).stdout).items;
  assert.ok(flaws.some(({ rule }) => rule === 'duplicate-options'));
});

test('convert fails with the cause, and harms no file', async () => {
  const notes = join(folder, 'notes.gift');
  writeFileSync(notes, 'Read on.');
  for (const [args, cause] of [
    [[bank, '--out', bank], /would overwrite/],
    [[notes, '--out', bank], /description[^]*holds no question that Itemwise can use/],
    [[bank, '--out', join(folder, 'gone', 'out')], /Cannot write .*no such file/],
  ]) {
    const { status, stderr } = await itemwise(['convert', ...args, '--to', 'jsonl']);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
  assert.equal(readFileSync(bank, 'utf8'), GIFT);
});
