import pLimit from 'p-limit';
import { z } from 'zod';
import { uniform } from '../faults.js';
import { parseJson } from '../http.js';
import type { Site } from '../site.js';
import { courseOf } from '../world/activities.js';
import { withRole } from '../world/people.js';
import type { Activity, Person } from '../world/records.js';
import type { Page } from './browser.js';
import { textIn } from './html.js';
import { launch } from './launch.js';

const AT_ONCE = 4;
const CHOICE = 'answer-';

const answerKey = z.object({
  items: z.array(z.object({ id: z.string(), keyIds: z.array(z.string()) })),
});

export interface ClassRun {
  total: number;
  submitted: number;
  /** Students whom the tool offered no attempt. */
  skipped: number;
  /** Why the run stopped, or what the tool told a student it offered no attempt. */
  message?: string;
  state: 'running' | 'finished' | 'refused';
}

const normal = (...keys: string[]): number =>
  Math.sqrt(-2 * Math.log(1 - uniform(...keys, 'radius'))) *
  Math.cos(2 * Math.PI * uniform(...keys, 'angle'));

/** One student's choice, by a two-parameter logistic model seeded with the ids. */
export function choose(
  studentId: string,
  itemId: string,
  optionIds: string[],
  keyIds: string[],
): string {
  const ability = normal(studentId, 'ability');
  const discrimination = Math.exp(0.3 + 0.4 * normal(itemId, 'discrimination'));
  const difficulty = -0.4 + 0.9 * normal(itemId, 'difficulty');
  const chance = 1 / (1 + Math.exp(-discrimination * (ability - difficulty)));
  const knows = uniform(studentId, itemId, 'knows') < chance;
  const candidates = optionIds.filter((id) => keyIds.includes(id) === knows);
  // A race of exponential times picks each option in proportion to its pull.
  const time = (id: string): number =>
    -Math.log(1 - uniform(studentId, itemId, id)) / Math.exp(normal(itemId, id, 'pull'));
  return candidates.sort((a, b) => time(a) - time(b))[0] ?? optionIds[0] ?? '';
}

function messageOn({ document }: Page): string {
  const main = document.querySelector('[role="alert"]') ?? document.querySelector('main');
  return textIn(main ?? document.body).slice(0, 400);
}

function accepted(page: Page, expected = 'body'): Page {
  if (page.status < 400 && page.document.querySelector(expected)) return page;
  throw new Error(messageOn(page));
}

async function readKeys(
  site: Site,
  activity: Activity,
  person: Person,
): Promise<Map<string, string[]>> {
  const page = accepted(await launch(site, { person, activity }), '#answer-key');
  const reply = accepted(await page.follow('#answer-key'));
  return new Map(
    answerKey.parse(parseJson(reply.html)).items.map(({ id, keyIds }) => [id, keyIds]),
  );
}

function answersOn(
  page: Page,
  student: Person,
  keys: Map<string, string[]>,
): Record<string, string> {
  const options = new Map<string, string[]>();
  for (const radio of page.document.querySelectorAll(`#attempt input[type="radio"]`)) {
    const name = radio.getAttribute('name') ?? '';
    options.set(name, [...(options.get(name) ?? []), radio.getAttribute('value') ?? '']);
  }
  return Object.fromEntries(
    [...options].map(([name, optionIds]) => {
      const itemId = name.slice(CHOICE.length);
      return [name, choose(student.id, itemId, optionIds, keys.get(itemId) ?? [])];
    }),
  );
}

/** The first sample student is left out, so that a person can take the quiz by hand. */
export const simulatedStudents = (site: Site, activity: Activity): Person[] =>
  withRole(site, courseOf(site, activity), 'student').filter(
    ({ id }) => id !== site.state.sample.studentIds[0],
  );

/** Has the class take a quiz through the tool's own pages. `run` shows the progress meanwhile. */
export function startClass(
  site: Site,
  activity: Activity,
  instructor: Person,
): { run: ClassRun; finished: Promise<ClassRun> } {
  const students = simulatedStudents(site, activity);
  const run: ClassRun = { total: students.length, submitted: 0, skipped: 0, state: 'running' };

  async function take(person: Person, keys: Map<string, string[]>): Promise<void> {
    if (run.state !== 'running') return;
    let page = accepted(await launch(site, { person, activity }));
    if (page.document.querySelector('#start-attempt')) {
      page = accepted(await page.submit('#start-attempt'), '#attempt');
    } else if (page.document.querySelector('#continue-attempt')) {
      page = accepted(await page.follow('#continue-attempt'), '#attempt');
    }
    if (page.document.querySelector('#attempt')) {
      accepted(await page.submit('#attempt', answersOn(page, person, keys)));
      run.submitted++;
    } else {
      run.skipped++;
      run.message ??= messageOn(page);
    }
  }

  const finished = readKeys(site, activity, instructor)
    .then((keys) => pLimit(AT_ONCE).map(students, (student) => take(student, keys)))
    .then(
      () => Object.assign(run, { state: 'finished' }),
      ({ message }: Error) => Object.assign(run, { state: 'refused', message }),
    );
  return { run, finished };
}
