import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { rewriteDistractor, writeQuiz } from '#itemwise/authoring/write-quiz';
import { extractPath } from '#itemwise/materials/extract';
import { itemwise, scratchFolder } from '../../support/cli.js';
import { keyOf, madeUpCourse, requestFor, scripted } from './fixtures.js';

const LECTURE = fileURLToPath(
  new URL('../../../samples/geology/lecture-5-plate-tectonics.md', import.meta.url),
);

test('generate prints only JSON, passes its options on, and reports tokens', async (t) => {
  const { env, callsTo } = await scripted(t);
  const options = '--count 2 --json --topic plates --topic ridges --language Welsh'.split(' ');
  const { status, stdout, stderr } = await itemwise(['generate', LECTURE, ...options], env);
  assert.equal(status, 0);
  const { items } = JSON.parse(stdout);
  assert.deepEqual(
    items.map(({ id }) => id),
    ['q1', 'q2'],
  );
  assert.equal(items[0].source.path, 'lecture-5-plate-tectonics.md');
  assert.match(callsTo('write')[0].prompt, /Welsh[^]*plates; ridges/);
  assert.match(stderr, /Expect about [\d,]+ input tokens[^]*Used [\d,]+ input tokens/);
});

test('generate fails with the model, and does not switch writers', async (t) => {
  const { env } = await scripted(t, { intercept: () => ({ status: 401 }) });
  const { status, stdout, stderr } = await itemwise(['generate', LECTURE], env);
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /itemwise: .*Check OPENAI_API_KEY/);
});

test('generate with no model writes from definitions, or says why it cannot', async () => {
  const written = await itemwise(['generate', LECTURE, '--count', '2']);
  assert.equal(written.stdout.match(/^ {3}\* [A-D]\. /gm).length, 2);
  assert.match(written.stderr, /No model is configured/);
  const file = join(scratchFolder(), 'note.txt');
  writeFileSync(file, 'It rained on the way to the quarry, so we all went home early.');
  const { status, stderr } = await itemwise(['generate', file]);
  assert.equal(status, 1);
  assert.match(stderr, /No questions could be written/);
});

async function assertRewrites(item, documents, model) {
  const position = (item.answer + 1) % 4;
  const { item: changed } = await rewriteDistractor(item, position, documents, { model });
  assert.ok(!item.options.includes(changed.options[position]));
  assert.deepEqual(changed.options.toSpliced(position, 1), item.options.toSpliced(position, 1));
  assert.notEqual(changed.rationales[position], item.rationales[position]);
  await assert.rejects(rewriteDistractor(item, item.answer, documents, { model }), /wrong options/);
}

test('either writer replaces one distractor and nothing else', async (t) => {
  const { write, settings } = await scripted(t);
  await assertRewrites((await write()).items[0], madeUpCourse(), settings);
  const { documents } = await extractPath(join(LECTURE, '..'));
  const { items } = await writeQuiz(requestFor({ documents, count: 1 }), { model: null });
  await assertRewrites(items[0], documents, null);
});

test('a new distractor is refused if it repeats the key or could be defended', async (t) => {
  let item;
  let tries = 0;
  const { write, settings } = await scripted(t, {
    script: {
      distractor: (usual) => (++tries === 1 ? { ...usual, option: keyOf(item) } : usual),
      solve: (usual) => ({ ...usual, alsoRight: item ? 'ABCD'[(item.answer + 1) % 4] : 'none' }),
    },
  });
  [item] = (await write()).items;
  const rewrite = (context) =>
    rewriteDistractor(item, (item.answer + 1) % 4, madeUpCourse(), { model: settings, ...context });
  await assert.rejects(rewrite(), /In 3 tries/);
  await assert.rejects(rewrite({ tokenAllowance: 10 }), /token budget ran out/);
});
