import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Quizzes } from '#itemwise/store/quizzes';
import { nextDates } from '#itemwise/workflows/quizzes/like';
import { all, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { firstWeeklyQuiz } from '../support/weeks.js';

const stack = await useStack();
const lms = await stack.addLms('moodle');
const { open, first } = await firstWeeklyQuiz(lms);
const { institutionId, courseId } = first;
const DAY = 86_400_000;

test('the next dates keep their hour over a change of clocks, and skip weeks that are past', () => {
  const dates = { opensAt: null, closesAt: new Date('2030-03-22T17:00Z') };
  const next = (now) => nextDates(dates, 'Europe/London', new Date(now)).closesAt.toISOString();
  assert.equal(next('2030-03-20'), '2030-03-29T17:00:00.000Z');
  assert.equal(next('2030-03-30'), '2030-04-05T16:00:00.000Z');
});

test('each week without a quiz gets one draft, a week apart, even if two people ask', async () => {
  const [mine, theirs] = [await open('/quizzes/weekly'), await open('/quizzes/weekly')];
  assert.deepEqual(
    all(mine, '[name=week][checked]').map((box) => box.getAttribute('value')),
    ['Week 2', 'Week 3'],
  );
  const refused = await mine.submit('#weekly', { closesAt: '2001-01-01T09:00' });
  assert.match(textOf(refused, '[role=alert]'), /still to come/);
  await (await open('/quizzes/weekly')).submit('#weekly');
  assert.match((await theirs.submit('#weekly')).text, /“Week 2” now has a quiz/);
  const drafts = await Quizzes.find({ institutionId, courseId, publishedAt: null }).sort('title');
  assert.deepEqual(
    drafts.map(({ title, settings }) => [
      title,
      settings.minutes,
      (settings.closesAt - first.settings.closesAt) / DAY,
    ]),
    [
      ['Week 2 quiz', 15, 7],
      ['Week 3 quiz', 15, 14],
    ],
  );
  assert.match((await (await open('/quizzes')).submit('#next-week')).text, /Nothing was written/);
});

test('a new quiz is offered the settings and the number of questions of the last published', async () => {
  const form = await open('/quizzes/new');
  assert.equal(form.document.querySelector('[name=count]').getAttribute('value'), '3');
  const minutesOf = async ({ url }) =>
    (await Quizzes.findOne({ institutionId, id: /quizzes\/(\w+)/.exec(url)[1] })).settings.minutes;
  assert.equal(await minutesOf(await form.submit('#start-empty')), 15);
  const again = await open('/quizzes/new');
  assert.equal(await minutesOf(await again.submit('#start-empty', { settingsOf: [] })), null);
});
