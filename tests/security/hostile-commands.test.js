import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { printable, withoutStrayDirection } from '#itemwise/domain/plain-text';
import fc from 'fast-check';
import { itemwise, scratchFolder } from '../support/cli.js';
import { hostileBank, hostileModel, hostileResults, notes } from './hostile-course.js';
import { assertInertFile, CONTROLS, hostile } from './hostile.js';

const folder = scratchFolder();
const name = hostile('file', '=').replaceAll('/', '');
const course = join(folder, 'course');
mkdirSync(course);
const [, , bank, results] = Object.entries({
  [`course/${name}.md`]: notes(),
  [`course/${name}.png`]: 'x',
  [`${name}.jsonl`]: hostileBank(),
  [`${name}.csv`]: hostileResults(),
}).map(([path, content]) => (writeFileSync(join(folder, path), content), join(folder, path)));
const model = await hostileModel();
after(model.close);

/** Runs a command that must show some of the text, and print nothing that drives a terminal. */
async function printed(args, status = 0) {
  const run = await itemwise(args, model.env);
  assert.equal(run.status, status, run.stderr);
  assert.match(run.stdout + run.stderr, /<x-hostile>/);
  assert.doesNotMatch(run.stdout + run.stderr, CONTROLS);
  return run.stdout;
}

describe('a terminal gets only text', { concurrency: 2 }, () => {
  test('from extract', () => printed(['extract', course]));
  test('from generate', () => printed(['generate', course, '--count', '1']));
  test('from check', () => printed(['check', bank]));
  test('from a refusal', () => printed(['check', `${bank}.gone`], 1));
  test('from convert', () => printed(['convert', bank, '--to', 'gift', '--json']));

  test('from analyze, whose page shows it as text too', async () => {
    const page = join(folder, 'report.html');
    await printed(['analyze', results, '--html', page]);
    assert.match(assertInertFile(page, readFileSync(page)), /question&lt;x-hostile/);
  });

  test('and JSON still holds the name exactly', async () => {
    const { documents } = JSON.parse(await printed(['extract', course, '--json']));
    assert.equal(documents[0].path, `${name}.md`);
  });
});

test('printable JSON means what it meant', () => {
  const unit = fc.constantFrom(...'a\\"\n\x1b\x7f\x9b\u202b\u202c\u202e\u2067\u2069');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      assert.equal(JSON.parse(printable(JSON.stringify(text))), text);
      assert.doesNotMatch(printable(text), CONTROLS);
    }),
    { seed: 1 },
  );
});

test('right-to-left text that closes what it opens is left alone, and so is a form', () => {
  const kept =
    '<p>\u2067שלום\u2069 \u202bسلام\u202c\u200f</p><input value="\u202e"><textarea>\u202e</textarea>';
  assert.equal(withoutStrayDirection(kept), kept);
  assert.equal(withoutStrayDirection('<b>\u2067Ann</b>\u2069 \u202e7/10\u202c'), '<b>Ann</b> 7/10');
});
