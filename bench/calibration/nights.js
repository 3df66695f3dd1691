// A whole institution through the nightly job, then a night on which 5% of its courses changed.
import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '#itemwise/domain/grouping';
import { derivedId } from '#itemwise/plumbing/ids';
import { freePort } from '#itemwise/plumbing/ports';
import { estimateFrom, mean, range, variance } from '#itemwise/psychometrics/arithmetic';
import { fitModel } from '#itemwise/psychometrics/sampler/fit-model';
import { QuizReports } from '#itemwise/store/reports';
import { reportsOf } from '../../tests/calibration/queue.js';
import {
  sittingsOf,
  storeAttempts,
  storeSitting,
  wordingOf,
} from '../../tests/calibration/seed.js';
import { openDatabase } from '../../tests/support/database.js';
import { simulateClasses } from '../../tests/support/simulate.js';
import { inNewProcess } from './child.js';
import { folderOf, readSet } from './sets.js';

const COURSES = { campus: 2000, college: 100 };
const ONE_CHANGED_IN = 20;
const institutionId = 'bench';
const courseAt = (number) => ({ institutionId, courseId: derivedId('course', number) });

/** `name` is `campus` or `college`, with `-pretest` if every course also sets the same ten items. */
export async function measureNights(report, name, seed) {
  const figure = (label, ...rest) => report(`${name}: ${label}`, ...rest);
  const [size, pretest] = name.split('-');
  const shape = { classes: COURSES[size], meanSize: 125, pretestItems: pretest ? 10 : 0 };
  const simulated = simulateClasses(seed, shape);
  const { responses } = simulated;
  const port = await freePort();
  const { env, close } = await openDatabase({
    PORT: `${port}`,
    PUBLIC_URL: `http://localhost:${port}`,
  });
  let estimates;
  try {
    // In the courses that change, half of the students come after the first night.
    const late = [];
    let stored = 0;
    for (const [at, sitting] of [...sittingsOf(simulated)].entries()) {
      const number = pretest ? at >> 1 : at;
      const held =
        number % ONE_CHANGED_IN === 0 ? sitting.rows.splice(sitting.rows.length / 2) : [];
      if (held.length > 0) late.push([courseAt(number), { ...sitting, rows: held }]);
      stored += sitting.rows.length * sitting.items.length;
      await storeSitting(courseAt(number), sitting);
    }
    const first = await timedNight(env);
    figure('responses', `${stored}`);
    figure('first night, CPU with MongoDB', first.cpu, { unit: ' s' });
    figure("first night, MongoDB's CPU", first.databaseCpu, { unit: ' s' });
    figure("CPU a response over study's", first.cpu / stored / (await studyCost()), { atMost: 2 });
    figure('peak memory', first.gigabytes, { atMost: 2, unit: ' GB' });
    figure('a request meanwhile, median', first.waits.median, { unit: ' ms' });
    figure('a request meanwhile, 97.5th percentile', first.waits.high, {
      atMost: 250,
      unit: ' ms',
    });
    const converged = await QuizReports.countDocuments({ institutionId, converged: true });
    figure('quizzes with a converged report', converged, { atLeast: simulated.quizzes.length });

    for (const [course, sitting] of late)
      await storeAttempts(course, sitting, { submittedAt: new Date() });
    const second = await timedNight(env);
    figure('a night with 5% changed, CPU', second.cpu, { unit: ' s' });
    figure('that as a share of the first', (100 * second.cpu) / first.cpu, {
      atMost: 15,
      unit: '%',
    });
    estimates = await storedEstimates(late);
  } finally {
    await close();
  }

  const onlyItems = [...estimates.keys()];
  const joint = await fitModel(responses, { seed, onlyItems });
  figure("the joint fit's R-hat", joint.diagnostics.maxRhat);
  const gapsOf = (at) =>
    ['a', 'b'].map((key) => {
      const { count, [key]: draws } = joint.draws;
      const sd = Math.sqrt(variance(draws.subarray(at * count, (at + 1) * count)));
      return Math.abs(estimates.get(onlyItems[at])[key].median - joint.items[at][key].median) / sd;
    });
  const groups = groupBy(range(onlyItems.length), (at) =>
    onlyItems[at] < shape.pretestItems ? 'pre-test items' : "changed courses' items",
  );
  for (const [items, places] of groups) {
    const gaps = places.flatMap(gapsOf);
    figure(`${items}, mean gap to a joint fit`, mean(gaps), { unit: ' sd' });
    figure(`${items}, worst gap to a joint fit`, Math.max(...gaps), { atMost: 0.3, unit: ' sd' });
  }
}

async function studyCost() {
  const folder = folderOf('study-1');
  const times = [];
  for (const seed of ['1', '2', '3'])
    times.push((await inNewProcess('timed-fit.js', [folder, seed])).cpu);
  // The quickest, since a fit that had to run on would flatter the nightly job.
  return Math.min(...times) / readSet(folder).responses.correct.length;
}

async function timedNight(env) {
  const waits = [];
  let running = true;
  const night = inNewProcess('timed-night.js', [institutionId], env).finally(
    () => (running = false),
  );
  while (running) {
    const start = performance.now();
    // Refused until the process is listening, and again as it closes.
    const response = await fetch(env.PUBLIC_URL).catch(() => null);
    if (response?.ok && (await response.text())) waits.push(performance.now() - start);
    await sleep(250);
  }
  return { ...(await night), waits: estimateFrom(waits) };
}

async function storedEstimates(sittings) {
  const estimates = new Map();
  for (const [course, { quiz, items }] of sittings) {
    const reports = await reportsOf(course);
    for (const item of items) estimates.set(item, reports[quiz].items[wordingOf(item)]);
  }
  return estimates;
}
