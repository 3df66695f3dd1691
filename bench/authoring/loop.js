// The model writer with default settings beside the paper's serial loop, on one scripted server.
import { writeQuiz } from '#itemwise/authoring/write-quiz';
import { chanceOf, sectionsOf, startModelServer } from '../../tests/support/model-server.js';
import { sharedPath } from '../../tests/support/shared.js';
import { algorithmCalls, inputTokens, ourLayout, paperLayout } from './input-tokens.js';
import { quizRequest } from './quiz-request.js';

const LATENCY_MS = 250;
const REJECTION_RATE = 0.3;
const SEEDS = [1, 2, 3];
const COURSES = [
  'courses/biology-bio180',
  'courses/microeconomics-econ306',
  'questions/biology/materials',
];

/**
 * The scripted writer asks for an excerpt's commonest words, so excerpts often give the same idea,
 * which is the key. This judge notices a repeat only when its prompt shows the earlier one.
 */
function judge(kept, { prompt }) {
  const [question] = sectionsOf(prompt, 'question');
  const letter = /^([A-D]) is the key/m.exec(question)[1];
  const idea = new RegExp(`^${letter}\\. (.*)`, 'm').exec(question)[1];
  if (sectionsOf(prompt, 'covered').some((lines) => lines.includes(`- ${idea}:`))) {
    return { assessment: 'Another question asks this.', verdict: 'repeat' };
  }
  return chanceOf(question.split('\n')[0]) < REJECTION_RATE
    ? { assessment: 'The excerpt does not teach this.', verdict: 'not-in-materials' }
    : kept;
}

async function timedRun(server, request, model) {
  const began = performance.now();
  const { items, shortfall } = await writeQuiz(request, { model });
  if (shortfall) throw new Error(shortfall);
  return {
    seconds: (performance.now() - began) / 1000,
    calls: server.calls.splice(0),
    duplicates: items.length - new Set(items.map(({ options, answer }) => options[answer])).size,
  };
}

export async function run(figure, { course }) {
  const server = await startModelServer({ latency: LATENCY_MS, script: { judge } });
  console.log(
    `      ${LATENCY_MS} ms a call, ${100 * REJECTION_RATE}% of drafts rejected beside repeats, 10 items, mean of ${SEEDS.length} seeds`,
  );
  try {
    for (const folder of course ? [course] : COURSES.map(sharedPath)) {
      const request = await quizRequest(folder, 10);
      if (request) await compare(figure, server, request);
    }
  } finally {
    await server.close();
  }
}

async function compare(figure, server, request) {
  const runs = [];
  for (const seed of SEEDS) {
    const seeded = { ...request, seed };
    const serial = await timedRun(server, seeded, { ...server.settings, concurrency: 1 });
    const usual = await timedRun(server, seeded, server.settings);
    const paper = inputTokens(paperLayout(serial.calls, request.documents));
    runs.push({ serial, usual, paper, ours: inputTokens(ourLayout(usual.calls)) });
  }
  const mean = (measure) => runs.reduce((sum, one) => sum + measure(one), 0) / runs.length;
  const report = (label, ...rest) => figure(`${request.courseTitle}: ${label}`, ...rest);

  const [serial, usual] = [mean((one) => one.serial.seconds), mean((one) => one.usual.seconds)];
  report('serial loop', serial, { unit: ' s' });
  report('default settings', usual, { unit: ' s' });
  report('share of the serial time', usual / serial, { atMost: 0.2 });
  const bare = mean((one) => algorithmCalls(one.serial.calls).length + 1) * (LATENCY_MS / 1000);
  report("share of the time of Algorithm 1's own calls alone", usual / bare);
  const duplicates = mean((one) => one.serial.duplicates);
  report('duplicates, serial', duplicates);
  report(
    'duplicates, default settings',
    mean((one) => one.usual.duplicates),
    { atMost: duplicates },
  );
  const [paper, ours] = [mean((one) => one.paper.uncached), mean((one) => one.ours.uncached)];
  report("uncached input tokens, paper's layout", paper);
  report('uncached input tokens, default settings', ours);
  report("share of the paper's uncached input", ours / paper, { atMost: 0.5 });
  report(
    "share of the paper's input with no cache",
    mean((one) => one.ours.all) / mean((one) => one.paper.all),
  );
}
