import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { itemwise, scratchFolder } from '../../support/cli.js';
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
