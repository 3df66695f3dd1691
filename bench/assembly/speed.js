// Two forms from a bank of 5,000: the solver's time, and what is left to the request's own process.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { meets } from '#itemwise/domain/blueprint';
import { CourseObjectives } from '#itemwise/store/objectives';
import { plan } from '#itemwise/workflows/assembly/plan';
import { solveSent } from '#itemwise/workflows/assembly/solve';
import { chosenIn, taskOf } from '../../tests/support/candidates.js';
import { openDatabase } from '../../tests/support/database.js';
import { stockBank } from '../../tests/support/stock-bank.js';
import { BLUEPRINT, largeBank, OBJECTIVES } from './banks.js';

const SIZE = 5000;
const course = { institutionId: 'bench', courseId: 'course' };

/** Of all this process's threads. */
async function withCpuSeconds(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1e6];
}

export async function run(figure) {
  const bank = largeBank(SIZE);
  const task = { ...taskOf(BLUEPRINT, bank, { forms: 2 }), candidates: [] };
  const sent = [JSON.stringify(bank)];
  // The first solve of a process, which also compiles HiGHS.
  const [solved, solving] = await withCpuSeconds(() => solveSent(task, sent));
  const met = solved.filter((form) => meets(BLUEPRINT, chosenIn(form, bank)));
  figure(`forms from a bank of ${SIZE} that meet the blueprint`, met.length, { atLeast: 2 });
  figure("CPU time of the solver's process", solving, { atMost: 2, unit: ' s' });

  const { close } = await openDatabase();
  try {
    const objectives = OBJECTIVES.map((id) => ({ id, text: id }));
    await CourseObjectives.create({ ...course, objectives });
    await stockBank(course, bank);
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    const [, reading] = await withCpuSeconds(() => plan(course, task.blueprint, { forms: 2 }));
    delay.disable();
    figure("CPU time of the request's process, which reads the bank", reading, { unit: ' s' });
    figure('  its longest pause', delay.max / 1e6, { atMost: 50, unit: ' ms' });
  } finally {
    await close();
  }
}
