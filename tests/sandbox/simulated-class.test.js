import assert from 'node:assert/strict';
import { test } from 'node:test';
import { choose } from '#itemwise/sandbox/client/simulated-answers';
import { practice, serveQuiz } from './practice-tool.js';

const range = (length, prefix) => Array.from({ length }, (_, n) => `${prefix}${n}`);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const variance = (values) => mean(values.map((value) => value ** 2)) - mean(values) ** 2;

test('abilities show through the answers, items vary, and distractors pull unevenly', () => {
  const options = ['a', 'b', 'c', 'd'];
  const items = range(20, 'item');
  const answers = range(300, 'student').map((student) =>
    items.map((item) => choose(student, item, options, ['a'])),
  );
  const shares = (option) =>
    items.map((_, n) => mean(answers.map((row) => Number(row[n] === option))));
  const correct = shares('a');
  const totals = answers.map((row) => row.filter((choice) => choice === 'a').length);
  const kr20 = (20 / 19) * (1 - (20 * mean(correct.map((p) => p * (1 - p)))) / variance(totals));
  assert.ok(kr20 > 0.75 && kr20 < 0.95, `KR-20 ${kr20}`);
  assert.ok(Math.max(...correct) - Math.min(...correct) > 0.4);
  const shareOfWrong = shares('b').map((share, n) => share / (1 - correct[n]));
  assert.ok(Math.max(...shareOfWrong) > 0.55 && Math.min(...shareOfWrong) < 0.15);
  assert.equal(choose('student0', 'item0', options.toReversed(), ['a']), answers[0][0]);
});

test("the class takes a quiz once, and the tool's refusals are passed on", async (t) => {
  const world = await practice('canvas');
  t.after(world.close);
  const { lms, tool, course, students } = world;
  for (const student of students.slice(6)) lms.unenrol(course, student);
  const submissions = serveQuiz(world);
  const activity = lms.addActivity(course, { title: 'Quiz', points: 10 });

  assert.deepEqual(await lms.simulateClass(activity), {
    total: 5,
    submitted: 5,
    skipped: 0,
    state: 'finished',
  });
  assert.deepEqual(
    new Set(submissions.keys()),
    new Set(students.slice(1, 6).map(({ sub }) => sub)),
  );
  assert.deepEqual(Object.keys(submissions.get(students[1].sub)), [
    'sub',
    'answer-q1',
    'answer-q2',
  ]);
  const again = await lms.simulateClass(activity);
  assert.deepEqual(
    [again.submitted, again.skipped, again.message],
    [0, 5, 'No attempts are left.'],
  );

  tool.show = () => '<p>Menu</p><p role="alert">This quiz is not ready.</p>';
  const refused = await lms.simulateClass(activity);
  assert.deepEqual([refused.state, refused.message], ['refused', 'This quiz is not ready.']);
});
