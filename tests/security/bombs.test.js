// The refusals themselves. `npm run bench -- limits` takes their time and memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseHTML } from 'linkedom';
import { baseOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { upload } from '../support/upload.js';
import { BOMBS, UPLOADS } from './bombs.js';
import { uploadOversized } from './oversized.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('moodle');
const home = await lms.launch({ person: lms.sample.instructor, course: lms.sample.course });

async function assertRefused(reply, words) {
  const { document } = parseHTML(await reply.text());
  assert.match(document.querySelector('[role=alert], .empty p').textContent, words);
  assert.ok([413, 422].includes(reply.status));
  assert.equal((await fetch(home.url)).status, 200);
}

for (const [path, readers] of Object.entries(UPLOADS)) {
  const url = baseOf(home) + path;
  test(`${path} refuses 4 GB before it is sent`, async () =>
    assertRefused(await uploadOversized(url), /at most \d+ MB/));

  for (const [name, bytes, words] of readers.flatMap((reader) => BOMBS[reader])) {
    test(`${path} refuses ${name}`, async () =>
      assertRefused(await upload(url, [[name, bytes]]), words));
  }
}

test('a form past its limits of size or fields is refused', async () => {
  const post = (body) => fetch(`${baseOf(home)}/quizzes/new/empty`, { method: 'POST', body });
  assert.equal((await post(new URLSearchParams({ title: 'x'.repeat(2 ** 20) }))).status, 413);
  assert.equal((await post(new URLSearchParams('a=1&'.repeat(10_001)))).status, 413);
});
