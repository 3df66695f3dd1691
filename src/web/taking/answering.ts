// What an attempt's page sends: answers, the question of the time, and the submission.
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import type { AttemptTiming } from '../../store/attempt-changes.js';
import { MOST_QUESTIONS } from '../../workflows/quizzes/entries.js';
import { saveAnswer, saveFlags, type SaveOutcome } from '../../workflows/taking/answer.js';
import { submitAttempt, timingFor } from '../../workflows/taking/submit.js';
import { students, type StudentSession } from '../access.js';
import { arrivalOf, throughOutage } from '../arrival.js';
import { repeated, typedValues } from '../fields.js';
import { get, parseForm, post, type PageRequest } from '../route.js';
import { spellTime } from '../templates.js';
import { fieldsetsIn, fingerprintOfSent, type Fieldset } from './answer-form.js';
import { numberField } from './pages.js';

type Sending = PageRequest<StudentSession, { attemptId: string }>;

/** The time of each answer that comes without its own. */
const timeForm = z.object({ answeredAt: z.coerce.number().nonnegative().optional() });

const itemIds = repeated.refine((ids) => ids.length <= MOST_QUESTIONS, 'Too many flags were sent.');
const flagForm = z.object({ flag: itemIds, unflag: itemIds });

/** `place` is the page that was on show, and `question` the one asked for. */
const placeForm = z.object({ place: numberField, question: numberField });

/** One that is refused does not keep the others from being stored. */
async function saveAll(
  { session, params, body, raw }: Sending,
  fieldsets: Fieldset[],
): Promise<Record<string, SaveOutcome>> {
  const receivedAt = arrivalOf(raw);
  const { answeredAt = receivedAt.getTime() } = parseForm(timeForm, body);
  const receipts: Record<string, SaveOutcome> = {};
  let refusal: Problem | undefined;
  for (const fieldset of fieldsets) {
    const sent = { ...fieldset, answeredAt: fieldset.at ?? answeredAt };
    try {
      receipts[sent.itemId] = await throughOutage(() =>
        saveAnswer(session, params.attemptId, sent, receivedAt),
      );
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      refusal ??= error;
    }
  }
  if (refusal) throw refusal;
  return receipts;
}

/** The answers that differ from what the page was showing, so that a stale tab undoes nothing. */
function changedIn(body: unknown): Fieldset[] {
  const { clear } = typedValues(body);
  return fieldsetsIn(body)
    .map((fieldset) => (fieldset.itemId === clear ? { ...fieldset, fields: {} } : fieldset))
    .filter((fieldset) => fingerprintOfSent(fieldset) !== fieldset.was);
}

interface Timing {
  now: number;
  deadline: number | null;
  ends: string;
  over: boolean;
}

export const timingView = ({ deadline, submittedAt }: AttemptTiming, zone: string): Timing => ({
  now: Date.now(),
  deadline: deadline?.getTime() ?? null,
  ends: deadline ? spellTime(deadline, zone) : '',
  over: submittedAt !== null,
});

const pageOf = ({ params }: Sending): string => `/take/${encodeURIComponent(params.attemptId)}`;

export const answerRoutes = [
  get('/take/:attemptId/clock', students, async ({ session, params }) => ({
    json: timingView(await timingFor(session, params.attemptId), session.timeZone),
  })),

  post('/take/:attemptId/answer', students, async (request) => {
    const fieldsets = fieldsetsIn(request.body);
    if (fieldsets.length === 0) throw new Problem('invalid', 'No answer was sent.');
    const receipts = await saveAll(request, fieldsets);
    const isLate = Object.values(receipts).some(({ outcome }) => outcome === 'late');
    return { json: { outcome: isLate ? 'late' : 'saved', receipts } };
  }),

  post('/take/:attemptId/flags', students, async ({ session, params, body }) => {
    await saveFlags(session, params.attemptId, parseForm(flagForm, body));
    return { json: { receipts: {} } };
  }),

  // Without scripts: Enter, and every button but Submit. The page comes back where the student was.
  post('/take/:attemptId/save', students, async (request) => {
    const changed = changedIn(request.body);
    await saveAll(request, changed);
    const { session, params, body } = request;
    const flags = parseForm(flagForm, body);
    const flagged = flags.flag[0] ?? flags.unflag[0];
    if (flagged) await saveFlags(session, params.attemptId, flags);
    const { finish, clear } = typedValues(body);
    const { place = 1, question } = parseForm(placeForm, body);
    const page = `${pageOf(request)}?question=${question ?? place}`;
    if (finish) return { redirect: `${page}&finish#last-step` };
    if (question) return { redirect: `${page}#number-${question}` };
    const itemId = typeof clear === 'string' ? clear : (flagged ?? changed.at(-1)?.itemId);
    return { redirect: page + (itemId ? `#question-${itemId}` : '') };
  }),

  post('/take/:attemptId', students, async (request) => {
    const { session, params, body, raw } = request;
    await saveAll(request, changedIn(body));
    await throughOutage(() => submitAttempt(session, params.attemptId, arrivalOf(raw)));
    return raw.accepts(['html', 'json']) === 'json' ? { json: {} } : { redirect: pageOf(request) };
  }),
];
