// The admin's comparison against the truth on a simulated study, then each report page's time
// before and after a campus of 2.5 million responses joins the institution.
import { workOnCalibration } from '#itemwise/jobs/calibrate';
import { derivedId } from '#itemwise/plumbing/ids';
import { freePort } from '#itemwise/plumbing/ports';
import { estimateFrom, mean, range } from '#itemwise/psychometrics/arithmetic';
import { Institutions } from '#itemwise/store/institutions';
import { ItemVersions } from '#itemwise/store/items';
import { Quizzes } from '#itemwise/store/quizzes';
import { startWorking } from '#itemwise/store/queue';
import { listen } from '#itemwise/web/listen';
import { openSession } from '#itemwise/web/session';
import { loadSummary } from '#itemwise/workflows/reports/load';
import { runNight } from '../../tests/calibration/queue.js';
import { quizIdOf, sittingsOf, storeSitting, wordingOf } from '../../tests/calibration/seed.js';
import { openDatabase } from '../../tests/support/database.js';
import '../../tests/support/same-browser.js';
import { simulation } from '../../tests/support/simulate.js';

const institutionId = 'bench';
const courseOf = (quiz) => ({ institutionId, courseId: derivedId('course', quiz) });
const STUDY_CLASSES = 91;

/** As in the paper: 71 classes with their own generated items, 20 on a human-written bank, one pre-test. */
function simulate() {
  const world = simulation(8101);
  const pretest = world.addItems(10, { meanB: 0, sdB: 1 });
  const human = world.addItems(24, { medianA: 1.15, meanB: 0.35, sdB: 1 });
  const generated = [];
  for (const number of range(STUDY_CLASSES)) {
    const students = world.addStudents(world.classSize(18));
    const items = number < 71 ? world.addItems(10) : world.pick(human, 10);
    if (number < 71) generated.push(...items);
    world.sit(`class-${number}`, students, items);
    world.sit('pretest', students, pretest);
  }
  for (const number of range(2000)) {
    world.sit(`campus-${number}`, world.addStudents(world.classSize(125)), world.addItems(10));
  }
  return { ...world.finish(), human, generated };
}

async function storeNext(sittings, count) {
  let course;
  for (let stored = 0; stored < count; stored++) {
    const { value: sitting } = sittings.next();
    if (sitting.quiz !== 'pretest') course = courseOf(sitting.quiz);
    await storeSitting(course, sitting);
  }
}

async function pageTimes(origin) {
  const course = courseOf('class-0');
  const claims = {
    ...course,
    personId: 'admin',
    role: 'teacher',
    isAdmin: true,
    masquerading: false,
  };
  const frame = { lms: 'canvas', timeZone: 'UTC', link: null, ticket: null, frameOrigins: [] };
  const base =
    origin + openSession({ ...claims, ...frame, browser: { secret: 'bench', storage: null } });
  const pages = {
    'quiz report': `/quizzes/${quizIdOf(course, 'class-0')}/report`,
    questions: '/admin',
    'to review': '/admin?flag=any&review=open',
    quizzes: '/admin/quizzes',
    comparison: '/admin/comparison',
    operations: '/admin/operations',
  };
  const times = new Map();
  for (const [name, path] of Object.entries(pages)) {
    const runs = [];
    while (runs.length < 40) {
      const start = performance.now();
      const reply = await fetch(base + path);
      if (!(await reply.text()) || !reply.ok) throw new Error(`${path} gave ${reply.status}`);
      runs.push(performance.now() - start);
    }
    times.set(name, estimateFrom(runs.slice(15)).median);
  }
  return times;
}

export async function run(figure) {
  const simulated = simulate();
  const sittings = sittingsOf(simulated);
  const port = await freePort();
  const { env, close } = await openDatabase({
    PORT: `${port}`,
    PUBLIC_URL: `http://localhost:${port}`,
  });
  const stopListening = await listen();
  try {
    await Institutions.create({ id: institutionId, name: 'Benchmark', reportViewers: ['admin'] });
    await storeNext(sittings, 2 * STUDY_CLASSES);
    await Quizzes.updateMany({ institutionId, title: 'pretest' }, { isPretest: true });
    await ItemVersions.updateMany(
      { institutionId, wordingId: { $in: simulated.human.map(wordingOf) } },
      { author: { kind: 'person' } },
    );
    workOnCalibration();
    await startWorking();
    await runNight(institutionId, Infinity);

    const [difference] = (await loadSummary(institutionId)).comparison.differences;
    const sign = difference.groups[0] === 'generated' ? 1 : -1;
    for (const parameter of ['a', 'b']) {
      const meanOf = (items) => mean(items.map((item) => simulated.truth[parameter][item]));
      const [atLeast, atMost] = ['low', 'high'].map((end) =>
        Number(difference[parameter][end].toFixed(3)),
      );
      const truth = sign * (meanOf(simulated.generated) - meanOf(simulated.human));
      figure(`true difference in ${parameter}, against the page's interval`, truth, {
        atLeast,
        atMost,
      });
    }

    const study = await pageTimes(env.PUBLIC_URL);
    await storeNext(sittings, 2000);
    await runNight(institutionId, Infinity);
    for (const [page, ms] of await pageTimes(env.PUBLIC_URL)) {
      figure(`${page}, with study`, study.get(page), { unit: ' ms' });
      figure(`${page}, with campus over that`, ms / study.get(page), { atMost: 2, unit: 'x' });
    }
  } finally {
    await stopListening();
    await close();
  }
}
