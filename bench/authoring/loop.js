// The model writer with default settings beside the paper's serial loop, on one scripted server.
import { inspectDrafts } from '#itemwise/authoring/model/inspection';
import { judge } from '#itemwise/authoring/model/judge';
import { Model } from '#itemwise/authoring/model/model';
import { tokensOfAll } from '#itemwise/authoring/model/readings';
import { solve } from '#itemwise/authoring/model/solver';
import { write } from '#itemwise/authoring/model/writer';
import { writeQuiz } from '#itemwise/authoring/write-quiz';
import { documentPurpose } from '#itemwise/materials/purpose';
import { judging } from '../../tests/authoring/model/fixtures.js';
import { chanceOf, startModelServer, tokenQuota } from '../../tests/support/model-server.js';
import { sharedPath } from '../../tests/support/shared.js';
import { inputTokens } from './input-tokens.js';
import { quizRequest } from './quiz-request.js';

/** A hosted model's half second and 100 tokens a second, five times as fast. */
const [FIRST_TOKEN_MS, TOKEN_MS] = [100, 2];
const QUOTA_MINUTE_MS = 3000;
const REJECTION_RATE = 0.3;
const COUNT = 10;
const LECTURE_TOKENS = 8000;
const COURSES = [
  'courses/biology-bio180',
  'courses/microeconomics-econ306',
  'questions/biology/materials',
];

const latency = ({ usage }) => FIRST_TOKEN_MS + TOKEN_MS * (usage?.completion_tokens ?? 0);
const script = {
  judge: judging((stem) => (chanceOf(stem) < REJECTION_RATE ? 'not-in-materials' : 'keep')),
};

/** The first 8,000 tokens of the course's teaching, as one lecture. */
function lectureOf({ documents, ...request }) {
  let left = LECTURE_TOKENS;
  const passages = documents
    .filter((document) => documentPurpose(document) === 'teaching')
    .toSorted((one, other) => tokensOfAll([other]) - tokensOfAll([one]))
    .flatMap((document) => document.passages)
    .filter((passage) => (left -= tokensOfAll([{ passages: [passage] }])) >= 0);
  return { ...request, documents: [{ path: 'lecture.md', passages }] };
}

/** Algorithm 1: one draft and one verdict at a time until 20 are good, then one final call. */
async function serialSeconds(request, settings) {
  const ask = new Model(settings, {}).askerFor(0);
  // The scripted writer must be told its subject. That is not timed, as the paper has no plan.
  const { plan } = await write(ask, request, '', { plan: 10 * COUNT, write: 0 });
  const began = performance.now();
  const good = [];
  for (const entry of plan) {
    const { drafts } = await write(ask, request, '', { entries: [entry] });
    const [{ question }] = inspectDrafts(drafts, request, {});
    const [objection] = await judge(ask, '', [question], request.documents);
    if (!objection && good.push(question) === 2 * COUNT) break;
  }
  await solve(ask, good, request.documents);
  return (performance.now() - began) / 1000;
}

/** The longest chain of calls, each begun after the one before had ended. */
function roundsIn(calls) {
  const depths = new Map();
  for (const call of calls) {
    const before = [...depths].filter(([{ ended }]) => ended <= call.began);
    depths.set(call, 1 + Math.max(0, ...before.map(([, depth]) => depth)));
  }
  return Math.max(...depths.values());
}

async function withServer(options, use) {
  const server = await startModelServer({ script, ...options });
  return use(server).finally(server.close);
}

async function measure(figure, request, { calls, settings }) {
  let rounds;
  const began = performance.now();
  const onWritten = () => void (rounds ??= roundsIn(calls));
  const { items } = await writeQuiz(request, { model: settings, onWritten });
  const seconds = (performance.now() - began) / 1000;
  const [{ passages }] = request.documents;
  const read = passages.filter(({ text }) => calls[0].prompt.includes(text));
  const { all, uncached } = inputTokens(calls);
  figure('  questions', items.length, { atLeast: COUNT });
  figure('  share of the lecture read', read.length / passages.length, { atLeast: 1 });
  figure('  uncached input tokens a question', uncached / items.length, { atMost: 4500 });
  figure('  input tokens a question, with no cache', all / items.length);
  figure('  rounds of calls before the first question', rounds, { atMost: 3 });
  figure('  rounds in all', roundsIn(calls));
  const serial = await serialSeconds(request, settings);
  figure('  time', seconds, { unit: ' s' });
  figure("  time of the paper's serial loop", serial, { unit: ' s' });
  return [serial, seconds];
}

export async function run(figure, { course }) {
  console.log(
    `      ${FIRST_TOKEN_MS} ms a call and ${TOKEN_MS} ms a token written, ${100 * REJECTION_RATE}% of drafts rejected`,
  );
  let [serial, ours] = [0, 0];
  for (const folder of course ? [course] : COURSES.map(sharedPath)) {
    const whole = await quizRequest(folder, COUNT);
    if (!whole) continue;
    const request = lectureOf(whole);
    figure(`${request.courseTitle}: tokens in the lecture`, tokensOfAll(request.documents));
    for (const limit of [30_000, 200_000]) {
      const { items } = await withServer(
        { intercept: tokenQuota(limit, QUOTA_MINUTE_MS) },
        ({ settings }) => writeQuiz(request, { model: settings }),
      );
      figure(`  questions at ${limit} tokens a minute`, items.length, { atLeast: COUNT });
    }
    const times = await withServer({ latency }, (server) => measure(figure, request, server));
    [serial, ours] = [serial + times[0], ours + times[1]];
  }
  if (ours > 0) figure("times as fast as the paper's serial loop", serial / ours, { atLeast: 5 });
}
