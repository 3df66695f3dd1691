import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkBank } from '#itemwise/authoring/check-bank';
import { questionOf, sampleQuestions } from '../../support/kinds.js';
import { itemwise, scratchFolder } from '../../support/cli.js';
import { startModelServer } from '../../support/model-server.js';
import { NOTES, ridge } from './course.js';

const materials = scratchFolder();
for (const [title, text] of Object.entries(NOTES)) {
  writeFileSync(join(materials, `${title}.md`), `# ${title}\n\n${text}`);
}
const bank = join(scratchFolder(), 'bank.jsonl');
const opera = {
  stem: 'Who wrote the first opera?',
  options: ['Peri', 'All of the above'],
  answer: 0,
};
const lines = [{ id: 'miskeyed', ...ridge, answer: 2 }, opera].map((item) => JSON.stringify(item));
writeFileSync(bank, `\uFEFF${lines.join('\r\n\r\n')}\r\n`);

test("--json gives each item's flaws and suggested answer", async () => {
  const { stdout } = await itemwise(['check', bank, '--materials', materials, '--json']);
  assert.deepEqual(
    JSON.parse(stdout).items.map(({ id, flaws, suggestedAnswer, predictedCorrect }) => [
      id,
      flaws.map(({ rule }) => rule),
      suggestedAnswer,
      predictedCorrect,
    ]),
    [
      ['miskeyed', [], 1, null],
      [3, ['all-of-the-above'], null, null],
    ],
  );
});

test('the summary lists what to look at', async () => {
  const { status, stdout } = await itemwise(['check', bank, '--materials', materials]);
  assert.equal(status, 0);
  assert.match(stdout, /^miskeyed: .*\(key C\)\n {2}second-opinion: .*option B/);
  assert.match(stdout, /Checked 2 questions: 2 to look at/);
});

test('a missing bank fails with its name', async () => {
  const { status, stderr } = await itemwise(['check', `${bank}.gone`]);
  assert.equal(status, 1);
  assert.match(stderr, /Cannot read .*bank\.jsonl\.gone: there is no such file/);
});

test('with a model, it answers every kind without the key, and its failure is an error', async (t) => {
  let refusal;
  const solve = (_, { prompt }) => ({
    solutions: [
      {
        number: 1,
        working: '',
        answer: [/Peri|cirque/.test(prompt.split('<question>')[1]) ? 'A' : '42'],
        alsoRight: '',
      },
    ],
  });
  const model = await startModelServer({ script: { solve }, intercept: () => refusal });
  t.after(() => model.close());
  const sum = questionOf(
    'text',
    'What is six sevens?',
    {},
    { answers: [{ text: '42', credit: 1 }], exact: false },
  );
  const essay = sampleQuestions().essay;
  const checks = await checkBank([sum, essay], [], { model: model.settings });
  assert.deepEqual(
    checks.map(({ checked, verdicts }) => [checked, verdicts[0].passed]),
    [
      [true, true],
      [false, null],
    ],
  );

  const run = () => itemwise(['check', bank, '--materials', materials, '--json'], model.env);
  assert.deepEqual(
    JSON.parse((await run()).stdout).items.map(({ suggestedAnswer, evidence, verdicts }) => [
      suggestedAnswer,
      evidence,
      verdicts.at(-1).passed,
    ]),
    [
      [0, null, false],
      [0, null, true],
    ],
  );
  assert.ok(
    model.calls.some(({ prompt }) => /<material>[^]*ridge of rubble[^]*<\/material>/.test(prompt)),
  );
  refusal = { status: 401 };
  const { status, stderr } = await run();
  assert.equal(status, 1);
  assert.match(stderr, /OPENAI_API_KEY/);
});

test('of several letters for one choice, the first is its answer and the rest are doubts', async (t) => {
  const solutions = [{ number: 1, working: '', answer: ['A', 'B'], alsoRight: '' }];
  const model = await startModelServer({ script: { solve: () => ({ solutions }) } });
  t.after(() => model.close());
  const { stdout } = await itemwise(['check', bank, '--materials', materials, '--json'], model.env);
  const { suggestedAnswer, verdicts } = JSON.parse(stdout).items[1];
  assert.equal(suggestedAnswer, 0);
  assert.match(verdicts.at(-1).message, /found “B” defensible too/);
});
