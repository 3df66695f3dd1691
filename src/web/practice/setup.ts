import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { LMS_NAMES } from '../../domain/launch.js';
import type { Participation } from '../../domain/practice/practice.js';
import { findPractice } from '../../store/course-practice.js';
import { pickerMakesColumn } from '../../workflows/launch/services.js';
import { bringPractice } from '../../workflows/practice/copy.js';
import { practiceOverview, type PracticeOverview } from '../../workflows/practice/overview.js';
import { publishPractice, WOULD_MAKE_COLUMN } from '../../workflows/practice/publish.js';
import { setCredit, setOpen } from '../../workflows/practice/settings.js';
import { createsAssignments } from '../../lms/gradebook/assignment-rules.js';
import { staff } from '../access.js';
import { checkbox, wholeNumberField } from '../fields.js';
import { refuseIfStale } from '../forms/stale.js';
import { get, parseForm, post, type PageData } from '../route.js';

const SETUP = '/practice';
const USUAL_CREDIT: Participation = { questions: 20, points: 5 };

interface SetupPage extends PageData, PracticeOverview {
  form: ReturnType<typeof creditValues>;
  picking: boolean;
  /** Why the picker that is open cannot take practice as it is set. */
  barrier: string | null;
  hasModules: boolean;
}

const creditValues = (
  credit: Participation | null | undefined,
): Participation & { credited: boolean } & Record<string, number | boolean> => ({
  credited: Boolean(credit),
  ...(credit ?? USUAL_CREDIT),
});

const creditForm = z.object({
  questions: wholeNumberField('The number of answers', 1, 1000),
  points: wholeNumberField('The points', 1, 100),
});

export const practiceSetupRoutes = [
  get(SETUP, staff, async ({ session }) => {
    const overview = await practiceOverview(session);
    const { ticket } = session;
    const credit = overview.practice?.credit;
    const isBarred = ticket !== null && !credit && (await pickerMakesColumn(ticket, session));
    const data: SetupPage = {
      title: 'Practice',
      tab: 'practice',
      ...overview,
      form: creditValues(credit),
      picking: ticket !== null,
      barrier: isBarred ? WOULD_MAKE_COLUMN : null,
      hasModules: createsAssignments(session.lms),
    };
    return { view: 'practice/setup', data };
  }),

  post('/practice/publish', staff, async ({ session }) => {
    const lms = LMS_NAMES[session.lms];
    if (session.ticket === null)
      throw new Problem(
        'conflict',
        `Add an Itemwise activity in ${lms}, and choose practice there.`,
      );
    const answer = await publishPractice(session, session.ticket);
    const data = { title: `Returning to ${lms}`, scripts: ['return'], ...answer };
    return { view: 'publishing/return', data };
  }),

  ...[true, false].map((isOpen) =>
    post(`/practice/${isOpen ? 'open' : 'close'}`, staff, async ({ session }) => {
      await setOpen(session, isOpen);
      return { redirect: SETUP, notice: `Practice is ${isOpen ? 'open' : 'closed'} to students.` };
    }),
  ),

  post('/practice/credit', staff, async ({ session, body }) => {
    const now = creditValues((await findPractice(session))?.credit);
    const inWords: Record<string, string> = {
      credited: `credit for taking part (now ${now.credited ? 'on' : 'off'})`,
      questions: `the number of answers (now ${now.questions})`,
      points: `the points (now ${now.points})`,
    };
    refuseIfStale(body, now, (name) => inWords[name]!);
    const { credited } = parseForm(z.object({ credited: checkbox }), body);
    await setCredit(session, credited ? parseForm(creditForm, body) : null);
    const notice = credited ? 'Taking part earns credit.' : 'Practice earns no credit.';
    return { redirect: SETUP, notice };
  }),

  post('/practice/copy', staff, async ({ session, body }) => {
    const { from } = parseForm(z.object({ from: z.string('Choose a course.') }), body);
    await bringPractice(session, from);
    return { redirect: SETUP, notice: 'The practice questions are copied, without any answers.' };
  }),
];
