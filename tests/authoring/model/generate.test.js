import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { rewriteDistractor, writeQuiz } from '#itemwise/authoring/write-quiz';
import { asChoiceDraft } from '#itemwise/domain/choice-question';
import { extractPath } from '#itemwise/materials/extract';
import { itemwise, scratchFolder } from '../../support/cli.js';
import { madeUpCourse, requestFor, scripted } from './fixtures.js';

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

test('generate writes the kinds asked for, to objectives, like one bank and unlike another', async (t) => {
  const { env, callsTo } = await scripted(t);
  const [objectives, like, avoid] = ['aims.txt', 'exam.gift', 'had.jsonl'].map((name) =>
    join(scratchFolder(), name),
  );
  writeFileSync(objectives, 'Explain why plates move\nDescribe what happens at ridges\n');
  writeFileSync(like, 'Which quarry stone splits into sheets? {=Slate ~Chalk ~Flint}');
  const generate = async (...options) => {
    const { stdout, stderr } = await itemwise(['generate', LECTURE, '--json', ...options], env);
    assert.ok(stdout, stderr);
    return JSON.parse(stdout).items;
  };
  const first = await generate('--count', '4', '--kinds', 'text,numeric', '--like', like);
  assert.deepEqual(new Set(first.map(({ kind }) => kind)), new Set(['text', 'numeric']));
  assert.match(callsTo('write')[0].prompt, /<style>\nWhich quarry stone/);
  const had = await generate('--count', '2');
  writeFileSync(avoid, had.map((item) => JSON.stringify(item)).join('\n'));
  const next = await generate('--count', '2', '--avoid', avoid, '--objectives', objectives);
  assert.ok(next.every(({ stem }) => had.every((old) => old.stem !== stem)));
  assert.ok(next.every(({ objective }) => /plates move|at ridges/.test(objective)));
  const { status, stderr } = await itemwise(['generate', LECTURE, '--kinds', 'riddle'], env);
  assert.equal(status, 1);
  assert.match(stderr, /“riddle” is not one of single, multiple/);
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
  await assertRewrites(asChoiceDraft((await write()).items[0]), madeUpCourse(), settings);
  const { documents } = await extractPath(join(LECTURE, '..'));
  const { items } = await writeQuiz(requestFor({ documents, count: 1 }), { model: null });
  await assertRewrites(asChoiceDraft(items[0]), documents, null);
});

test('a new distractor is refused if it repeats the key or could be defended', async (t) => {
  let item;
  let tries = 0;
  const { write, settings } = await scripted(t, {
    script: {
      distractor: (usual) =>
        ++tries === 1 ? { ...usual, option: item.options[item.answer] } : usual,
      solve: ({ solutions }) => ({
        solutions: solutions.map((one) => ({
          ...one,
          alsoRight: item ? 'ABCD'[(item.answer + 1) % 4] : '',
        })),
      }),
    },
  });
  item = asChoiceDraft((await write()).items[0]);
  const rewrite = (context) =>
    rewriteDistractor(item, (item.answer + 1) % 4, madeUpCourse(), { model: settings, ...context });
  await assert.rejects(rewrite(), /In 3 tries/);
  await assert.rejects(rewrite({ tokenAllowance: 10 }), /token budget ran out/);
});
