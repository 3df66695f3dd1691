// A student's pages. One reply holds an answer's result and the next question, which then needs
// no network. Nothing here redirects, and every answer is safe to send twice.
import { z } from 'zod';
import { explainsKey } from '../../domain/item.js';
import { withValues } from '../../domain/kinds/calculated.js';
import { idSchema } from '../../domain/kinds/kind.js';
import type { Citation } from '../../domain/passage.js';
import type { Participation } from '../../domain/practice/practice.js';
import type { PracticeStep } from '../../domain/practice/step.js';
import { answerStep, type StepResult } from '../../workflows/practice/answer.js';
import { dealNext, wantedBy, type Dealt, type Focus } from '../../workflows/practice/deal.js';
import { progressIn, type ProgressRow } from '../../workflows/practice/progress.js';
import { openSitting, type PracticeSitting } from '../../workflows/practice/sitting.js';
import { readingFor } from '../../workflows/practice/reading.js';
import { courseStudents } from '../access.js';
import { presented, type QuestionView } from '../questions/views.js';
import { get, parseForm, post, type PageData, type View } from '../route.js';
import type { CourseSession } from '../session.js';
import { fieldsetsIn } from '../taking/answer-form.js';
import { renderTemplate } from '../templates.js';
import { visitOf } from '../visit.js';

type NextQuestion = QuestionView & {
  itemId: string;
  count: number;
  fingerprint: string;
  stimulus: string | null;
};

interface Asking {
  next: (NextQuestion & { as: string; isWanted: boolean }) | null;
  focus: (Focus & { objective: string | null }) | null;
  /** They asked for something that practice has no questions on. */
  lacksWanted: boolean;
  credit: Credit | null;
  masquerading: boolean;
}

interface Credit extends Participation {
  answered: number;
  isFull: boolean;
}

type Marked = QuestionView & {
  right: boolean;
  verdict: 'right' | 'partly' | 'wrong' | 'shown';
  wasAnswered: boolean;
  explanation: string;
  source: Citation | null;
};

interface StepView extends Asking {
  result?: Marked;
  isBlank?: boolean;
  isWithdrawn?: boolean;
}

interface ProgressPage extends PageData {
  rows: ProgressRow[];
  hasObjectives: boolean;
  answered: number;
  credit: Credit | null;
}

const BROKEN = 'The form did not arrive whole. Open practice again.';
const stepNumber = z.coerce.number(BROKEN).int(BROKEN).min(0, BROKEN).max(1e9, BROKEN);
const focusId = z.string().max(100).optional().catch(undefined);
const focusQuery = z.object({ focus: focusId });
const stepForm = z.object({
  item: z.string(BROKEN).refine((id) => idSchema.safeParse(id).success, BROKEN),
  count: stepNumber,
  dealt: z.string(BROKEN),
  show: z.string().optional(),
  focus: focusId,
  from: stepNumber.default(0),
});

function creditIn({ pool: { practice }, attempted }: PracticeSitting): Credit | null {
  if (!practice?.credit) return null;
  const { questions } = practice.credit;
  const answered = Math.min(attempted, questions);
  return { ...practice.credit, answered, isFull: answered === questions };
}

/** It holds no key, so no template can give one away. */
function toAnswer({ item, layout, count, fingerprint }: Dealt): NextQuestion {
  return {
    ...{ itemId: item.itemId, count, fingerprint },
    stimulus: item.stimulus && withValues(item.stimulus.text, layout),
    ...presented(item, { layout, response: null, key: null, rationales: {} }),
  };
}

async function asking(
  session: CourseSession,
  sitting: PracticeSitting,
  focus?: Focus,
  again?: Dealt,
): Promise<Asking> {
  const wanted = focus ? wantedBy(sitting, focus) : null;
  const next = again ? { ...again, as: 'new' } : await dealNext(session.personId, sitting, wanted);
  const isWanted = next !== null && wanted !== null && wanted.includes(next.offered);
  return {
    next: next && { ...toAnswer(next), as: next.as, isWanted },
    focus: focus && wanted ? { ...focus, objective: wanted.objective } : null,
    lacksWanted: focus?.from === sitting.count && !isWanted,
    credit: creditIn(sitting),
    masquerading: session.masquerading,
  };
}

function verdictOn({ response, credit }: PracticeStep): Marked['verdict'] {
  if (response === null) return 'shown';
  return credit === 1 ? 'right' : credit > 0 ? 'partly' : 'wrong';
}

async function marked(
  session: CourseSession,
  { pool }: PracticeSitting,
  { dealt, step, wasAnswered }: Extract<StepResult, { is: 'marked' }>,
): Promise<Marked> {
  const { item } = dealt;
  const { layout, response, credit } = step;
  const { rationales, explanation } = item.feedback;
  const view = {
    ...presented(item, { layout, response, key: item.key, rationales }),
    stimulus: item.stimulus && withValues(item.stimulus.text, layout),
    // The kinds' partials colour an answer by these.
    rule: 'rekey',
    right: credit === 1,
  };
  return {
    ...view,
    verdict: verdictOn(step),
    wasAnswered,
    explanation: explainsKey(item) ? withValues(explanation, layout) : '',
    source: await readingFor(session, pool, item),
  };
}

const page = (step: StepView): View => ({
  view: 'practice/page',
  data: { title: 'Practice', scripts: ['practice'], styles: ['practice'], ...step },
});

export const practisingRoutes = [
  post('/take/practice', courseStudents, async ({ session, body, raw }) => {
    const { item, count, dealt, show, focus: id, from } = parseForm(stepForm, body);
    const typed = fieldsetsIn(body).find(({ itemId }) => itemId === item)?.fields ?? {};
    const { sitting, outcome } = await answerStep(session, {
      ...{ itemId: item, count, fingerprint: dealt },
      fields: show === undefined ? typed : null,
    });
    const focus = id === undefined ? undefined : { id, from };
    const step: StepView = {
      ...(await asking(
        session,
        sitting,
        focus,
        outcome.is === 'blank' ? outcome.dealt : undefined,
      )),
      ...(outcome.is === 'marked' && { result: await marked(session, sitting, outcome) }),
      isBlank: outcome.is === 'blank',
      isWithdrawn: outcome.is === 'withdrawn',
    };
    if (raw.accepts(['html', 'json']) !== 'json') return page(step);
    const { base } = visitOf(raw.res!);
    return { json: { html: renderTemplate('partials/practice-step', { ...step, base }) } };
  }),

  get('/take/practice', courseStudents, async ({ session, query }) => {
    const { focus: id } = parseForm(focusQuery, query);
    const sitting = await openSitting(session);

    return page(await asking(session, sitting, id ? { id, from: sitting.count } : undefined));
  }),

  get('/take/practice/progress', courseStudents, async ({ session }) => {
    const sitting = await openSitting(session);
    const data: ProgressPage = {
      title: 'Your progress',
      styles: ['practice'],
      rows: await progressIn(session, sitting),
      hasObjectives: sitting.pool.objectives.length > 0,
      answered: sitting.count,
      credit: creditIn(sitting),
    };
    return { view: 'practice/progress', data };
  }),
];
