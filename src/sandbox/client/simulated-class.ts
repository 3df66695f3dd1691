import pLimit from 'p-limit';

import { answerKey, answersOn, type AnswerKey } from './simulated-answers.js';
import { parseJson } from '../http.js';
import type { Site } from '../site.js';
import { courseOf } from '../world/activities.js';
import { withRole } from '../world/people.js';
import type { Activity, Person } from '../world/records.js';
import type { Page } from './browser.js';
import { textIn } from './html.js';
import { launch } from './launch.js';

const AT_ONCE = 4;

export interface ClassRun {
  total: number;
  submitted: number;
  /** Students whom the tool offered no attempt. */
  skipped: number;
  /** Why the run stopped, or what the tool told a student it offered no attempt. */
  message?: string;
  state: 'running' | 'finished' | 'refused';
}

function messageOn({ document }: Page): string {
  const main = document.querySelector('[role="alert"]') ?? document.querySelector('main');
  return textIn(main ?? document.body).slice(0, 400);
}

function accepted(page: Page, expected = 'body'): Page {
  if (page.status < 400 && page.document.querySelector(expected)) return page;
  throw new Error(messageOn(page));
}

async function readKeys(site: Site, activity: Activity, person: Person): Promise<AnswerKey> {
  const page = accepted(await launch(site, { person, activity }), '#answer-key');
  const reply = accepted(await page.follow('#answer-key'));
  return answerKey.parse(parseJson(reply.html));
}

/** The first sample student is left out, so that a person can take the quiz by hand. */
export const simulatedStudents = (site: Site, activity: Activity): Person[] =>
  withRole(site, courseOf(site, activity), 'student').filter(
    ({ id }) => id !== site.state.sample.studentIds[0],
  );

interface Taker {
  person: Person;
  activity: Activity;
  keys: AnswerKey;
  /** How much better than usual they are at a question, in standard deviations. */
  edgeOn?: (itemId: string) => number;
}

/** Has one student take a quiz. Gives what the tool said if it offered no attempt, or else null. */
export async function sitQuiz(site: Site, sitting: Taker): Promise<string | null> {
  const { person, activity, keys, edgeOn } = sitting;
  let page = accepted(await launch(site, { person, activity }));
  if (page.document.querySelector('#start-attempt')) {
    page = accepted(
      await page.submit('#start-attempt', { accessCode: keys.accessCode }),
      '#attempt',
    );
  } else if (page.document.querySelector('#continue-attempt')) {
    page = accepted(await page.follow('#continue-attempt'), '#attempt');
  }
  if (!page.document.querySelector('#attempt')) return messageOn(page);
  accepted(await page.submit('#attempt', await answersOn(page, person.id, keys, edgeOn)));
  return null;
}

/** Has one student answer some practice questions. */
export async function practise(site: Site, sitting: Taker, questions: number): Promise<void> {
  const { person, activity, keys, edgeOn } = sitting;
  let page = await launch(site, { person, activity });
  for (let done = 0; done < questions; done++) {
    accepted(page, '#practise');
    page = await page.submit('#practise', await answersOn(page, person.id, keys, edgeOn));
  }
}

/** Has the class take a quiz through the tool's own pages. `run` shows the progress meanwhile. */
export function startClass(
  site: Site,
  activity: Activity,
  instructor: Person,
): { run: ClassRun; finished: Promise<ClassRun> } {
  const students = simulatedStudents(site, activity);
  const run: ClassRun = { total: students.length, submitted: 0, skipped: 0, state: 'running' };

  async function take(person: Person, keys: AnswerKey): Promise<void> {
    if (run.state !== 'running') return;
    const refusal = await sitQuiz(site, { person, activity, keys });
    run[refusal === null ? 'submitted' : 'skipped']++;
    if (refusal !== null) run.message ??= refusal;
  }

  const finished = readKeys(site, activity, instructor)
    .then((keys) => pLimit(AT_ONCE).map(students, (student) => take(student, keys)))
    .then(
      () => Object.assign(run, { state: 'finished' }),
      ({ message }: Error) => Object.assign(run, { state: 'refused', message }),
    );
  return { run, finished };
}
