import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Institutions } from '#itemwise/store/institutions';
import { latestNight, queueDueNights, runNight } from '#itemwise/workflows/operations/nightly';
import { eventually } from '../support/eventually.js';
import { publishedQuiz, takeQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const DAY_MS = 24 * 3600_000;

test('the night is the latest such hour in the zone, across a change of the clocks', () => {
  const night = (now, hour) => latestNight(new Date(now), hour, 'America/New_York').toISOString();
  assert.equal(night('2027-01-10T06:59:00Z', 2), '2027-01-09T07:00:00.000Z');
  assert.equal(night('2027-01-10T07:00:00Z', 2), '2027-01-10T07:00:00.000Z');
  assert.equal(night('2027-03-15T12:00:00Z', 2), '2027-03-15T06:00:00.000Z');
  // Two o'clock does not exist on 14 March, and one o'clock comes twice on 7 November.
  assert.match(night('2027-03-14T12:00:00Z', 2), /^2027-03-14/);
  assert.equal(night('2027-11-07T05:30:00Z', 1), night('2027-11-07T12:00:00Z', 1));
});

test('after downtime the run calibrates and restores a missing grade, and only one job claims the night', async () => {
  const lms = await stack.addLms('canvas');
  const quiz = await publishedQuiz(lms);
  const students = lms.sample.students.slice(0, 20);
  for (const [n, student] of students.entries()) await takeQuiz(lms, quiz, student, n % 5);
  await eventually(async () =>
    assert.match((await quiz.open('/grades')).text, /Confirmed in the gradebook\s*20/),
  );
  delete lms.column(quiz.activity).grades[students[4].id];

  const later = new Date(Date.now() + 3 * DAY_MS);
  await Promise.all([queueDueNights(later), queueDueNights(later)]);
  await eventually(async () => {
    assert.equal(lms.grade(quiz.activity, students[4])?.score, 10);
    assert.equal(
      (await quiz.open('/report')).document.querySelectorAll('#questions [data-item]').length,
      4,
    );
  });

  const institution = () => Institutions.findOne({ id: lms.institutionId });
  const claimed = await institution();
  await runNight({
    institutionId: lms.institutionId,
    night: claimed.lastNightAt,
    runId: 'another worker',
  });
  assert.deepEqual(await institution(), claimed);
  assert.ok(later - claimed.lastNightAt < DAY_MS);
});
