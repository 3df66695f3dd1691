import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range } from '#itemwise/psychometrics/arithmetic';
import { keyedView } from '#itemwise/web/questions/views';
import { inPages } from '#itemwise/web/taking/pages';
import { renderInTurns, renderTemplate } from '#itemwise/web/templates';
import { sampleQuestions } from '../support/kinds.js';

const samples = Object.values(sampleQuestions());

function attemptOf(length, title) {
  const questions = range(length).map((at) => ({
    ...keyedView(samples[at % samples.length]),
    ...{ itemId: `${title}${at}`, points: 1, section: `<row-later ${at}>` },
  }));
  const pages = inPages(questions, { size: 50, question: 1, finishing: false });
  return { title, base: `/${title}`, attempt: { id: title }, ...pages };
}

test('long pages that are rendered in turns, side by side, come out as they do at once', async () => {
  const attempts = [attemptOf(200, 'one'), attemptOf(150, 'other')];
  let othersRan = false;
  setImmediate(() => (othersRan = true));
  const pages = await Promise.all(attempts.map((one) => renderInTurns('taking/attempt', one)));
  assert.ok(othersRan);
  assert.deepEqual(
    pages,
    attempts.map((one) => renderTemplate('taking/attempt', one)),
  );
});
