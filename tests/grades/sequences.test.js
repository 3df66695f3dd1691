// Random attempts, edits, regrades and undos through the pages, against a scorer that shares no code with ours.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { eventually } from '../support/eventually.js';
import { all, publishedQuiz, regrade, takeQuiz, typedQuestion } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const WORDS = ['right', 'wrong', 'worse', 'worst'];
const QUESTIONS = 3;

const word = fc.constantFrom(...WORDS.slice(0, 3));
const question = fc.integer({ min: 1, max: QUESTIONS });
const step = (kind, fields) => fc.record({ kind: fc.constant(kind), ...fields });
const anyStep = fc.oneof(
  {
    weight: 4,
    arbitrary: step('take', { student: fc.nat(2), words: fc.tuple(word, word, fc.option(word)) }),
  },
  { weight: 1, arbitrary: step('edit', { n: question, key: word }) },
  {
    weight: 3,
    arbitrary: step('regrade', {
      n: question,
      earliest: fc.boolean(),
      rule: fc.constantFrom('accept', 'accept', 'credit', 'drop'),
      accept: fc.subarray(WORDS, { minLength: 1, maxLength: 2 }),
      neverLower: fc.boolean(),
    }),
  },
  { weight: 1, arbitrary: step('undo', {}) },
);

const lastRegrade = (events, wording) =>
  events.findLast(({ reached }) => reached?.includes(wording));

/** A new key also reaches the question's other wordings that were marked by the same one. */
function reachedBy({ rule }, wording, events, current) {
  const ruleOf = (one) => lastRegrade(events, one)?.rule ?? 'accept';
  const keyOf = (one) =>
    (lastRegrade(events, one)?.rule === 'accept' ? lastRegrade(events, one).accept : [one.key])
      .toSorted()
      .join();
  const others = [...events.flatMap(({ wordings = [] }) => wordings), ...current].filter(
    (other) =>
      other.n === wording.n && ruleOf(other) === 'accept' && keyOf(other) === keyOf(wording),
  );
  return rule === 'accept' ? [wording, ...others] : [wording];
}

/** Replays the events in order, keeping each attempt's marks as a teacher would on paper. */
function paperGrades(events, counted) {
  const rules = new Map();
  const attempts = [];
  const marked = ({ wordings, words }) => {
    const marks = wordings.map((wording) => {
      const { rule, accept } = rules.get(wording) ?? { accept: [wording.key] };
      return rule === 'drop' ? null : rule === 'credit' || accept.includes(words[wording.n - 1]);
    });
    const outOf = marks.filter((mark) => mark !== null).length;
    return outOf === 0 ? 10 : (10 * marks.filter(Boolean).length) / outOf;
  };
  for (const event of events) {
    if (event.kind === 'take') attempts.push({ ...event, kept: 0 });
    if (event.kind !== 'regrade') continue;
    const before = attempts.map(marked);
    for (const wording of event.reached) rules.set(wording, event);
    attempts.forEach((attempt, at) => {
      if (event.neverLower && marked(attempt) < before[at])
        attempt.kept = Math.max(attempt.kept, before[at]);
    });
  }
  return [0, 1, 2].map((student) => {
    const scores = attempts
      .filter((attempt) => attempt.student === student)
      .map((attempt) => Math.max(marked(attempt), attempt.kept));
    const mean = scores.reduce((sum, score) => sum + score / scores.length, 0);
    return scores.length === 0
      ? undefined
      : { highest: Math.max(...scores), latest: scores.at(-1), first: scores[0], average: mean }[
          counted
        ];
  });
}

async function play(lms, counted, steps) {
  const quiz = await publishedQuiz(lms, {
    questions: QUESTIONS,
    settings: { attempts: '100', countedAttempt: counted },
  });
  const current = [1, 2, 3].map((n) => ({ n, key: 'right' }));
  const events = [];
  for (const [at, next] of steps.entries()) {
    if (next.kind === 'take') {
      // A question that stands dropped is not put to new attempts.
      const wordings = current.filter((wording) => lastRegrade(events, wording)?.rule !== 'drop');
      if (wordings.length === 0) continue;
      await takeQuiz(lms, quiz, lms.sample.students[next.student], (n) => next.words[n - 1]);
      events.push({ ...next, wordings });
    } else if (next.kind === 'edit') {
      const id = all(await quiz.open(), '[data-item]')[next.n - 1].getAttribute('data-item');
      const fields = {
        ...typedQuestion(next.n),
        stem: `Edit ${at} of number ${next.n}?`,
        answer: String(WORDS.indexOf(next.key)),
      };
      await (await quiz.open(`/items/${id}`)).submit('#item', fields);
      current[next.n - 1] = { n: next.n, key: next.key };
    } else if (next.kind === 'regrade') {
      const position = next.earliest ? 0 : -1;
      const wording = events
        .flatMap(({ wordings = [] }) => wordings)
        .filter(({ n }) => n === next.n)
        .at(position);
      if (wording)
        events.push({
          ...next,
          reached: reachedBy(next, wording, events, current),
          page: await regrade(quiz, next.n, { ...next, wording: position }),
        });
    } else {
      const undone = events.findLast(({ kind }) => kind === 'regrade');
      if (!undone) continue;
      const page = await undone.page.browser.open(undone.page.url);
      await page.submit(
        `form[action="${all(page, 'form[action$=undo]').at(-1).getAttribute('action')}"]`,
      );
      events.splice(events.indexOf(undone), 1);
    }
  }
  const rounded = (scores) => scores.map((score) => score?.toFixed(2));
  const inGradebook = () =>
    lms.sample.students.slice(0, 3).map((student) => lms.grade(quiz.activity, student)?.score);
  await eventually(() =>
    assert.deepEqual(
      rounded(inGradebook()),
      rounded(paperGrades(events, counted)),
      JSON.stringify(steps),
    ),
  );
}

for (const [seed, kind] of ['canvas', 'moodle'].entries()) {
  test(`the ${kind} gradebook ends equal to an independent scorer`, async () => {
    const lms = await stack.addLms(kind);
    const sequences = fc.sample(fc.array(anyStep, { minLength: 15, maxLength: 25 }), {
      seed: seed + 1,
      numRuns: 8,
    });
    for (const [n, steps] of sequences.entries())
      await play(lms, ['highest', 'latest', 'first', 'average'][n % 4], steps);
  });
}
