// A quiz's make-ups and its version B, and who sits them.
import { z } from 'zod';
import { formThatCounts, originalIdOf, type FormRole } from '../../domain/forms.js';
import { groupBy } from '../../domain/grouping.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { formAttemptsOf, type FormAttempt } from '../../store/form-attempts.js';
import { displayName, type Member } from '../../store/members.js';
import { loadForms, loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { makeForm } from '../../workflows/assembly/fill.js';
import {
  dealVersions,
  giveMakeUp,
  sharedQuestions,
  studentsToName,
  takeBack,
} from '../../workflows/assembly/forms.js';
import {
  hasItsQuestions,
  originalMap,
  mapOf,
  type ItemMap,
} from '../../workflows/assembly/item-map.js';
import { requestCollection } from '../../workflows/grades/collect.js';
import { graders, staff } from '../access.js';
import { checkbox, repeated, timeField, timeInput } from '../fields.js';
import { refuseIfStale } from '../forms/stale.js';
import { costly } from '../limits.js';
import { get, parseForm, post, type PageData } from '../route.js';
import { matchView, type MatchView } from './views.js';

const ROSTER_STALE_MS = 5 * 60_000;

interface FormView {
  form: StoredQuiz;
  role: FormRole;
  isReady: boolean;
  shared: string;
  match: MatchView;
  students: number;
}

interface FormsPage extends PageData {
  quiz: StoredQuiz;
  original: StoredQuiz;
  forms: FormView[];
  hasVersion: boolean;
}

interface StudentRow {
  personId: string;
  lmsId: string;
  name: string;
  /** How far they are with this make-up, or else with the exam. */
  state: string;
  hasBegun: boolean;
}

interface MakeUpPage extends PageData {
  quiz: StoredQuiz;
  original: StoredQuiz;
  dates: { opensAt: string; closesAt: string };
  isReady: boolean;
  sitters: StudentRow[];
  absent: StudentRow[];
  present: StudentRow[];
}

const datesOf = ({ settings }: StoredQuiz, zone: string): MakeUpPage['dates'] => ({
  opensAt: timeInput(settings.opensAt, zone),
  closesAt: timeInput(settings.closesAt, zone),
});

const isReady = (map: ItemMap): boolean =>
  hasItsQuestions(map) && map.places.every(({ entry }) => entry.approved);

function studentRow(member: Member, own: FormAttempt[], state: string): StudentRow {
  const { personId, lmsId } = member;
  const isTaking = own.some(({ submittedAt }) => submittedAt === null);
  const name = displayName(member);
  return {
    personId,
    lmsId,
    name,
    state: isTaking ? 'Taking it now' : state,
    hasBegun: own.length > 0,
  };
}

async function studentRows(
  quiz: StoredQuiz,
  forms: [StoredQuiz, ...StoredQuiz[]],
  members: Member[],
): Promise<Pick<MakeUpPage, 'sitters' | 'absent' | 'present'>> {
  const [original] = forms;
  const sittings = groupBy(await formAttemptsOf(original), ({ personId }) => personId);
  const given = new Map(original.sitters.map(({ personId, quizId }) => [personId, quizId]));
  const titleOf = (id?: string | null): string | undefined =>
    forms.find((one) => one.id === id)?.title;
  const [sitters, absent, present]: [StudentRow[], StudentRow[], StudentRow[]] = [[], [], []];
  for (const member of members) {
    const all: FormAttempt[] = sittings.get(member.personId) ?? [];
    const other = titleOf(given.get(member.personId));
    if (given.get(member.personId) === quiz.id) {
      const own = all.filter(({ quizId }) => quizId === quiz.id);
      sitters.push(studentRow(member, own, own.length > 0 ? 'Submitted' : 'Not started'));
    } else if (all.length === 0)
      absent.push(studentRow(member, all, other ? `Has “${other}”` : ''));
    else present.push(studentRow(member, all, `Sat “${titleOf(formThatCounts(original, all))}”`));
  }
  return { sitters, absent, present };
}

export const formRoutes = [
  get('/quizzes/:quizId/forms', staff, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const all = await loadForms(quiz);
    const [original, ...others] = all;
    // Those who missed the exam may never have opened Itemwise.
    if (original.publishedAt) await requestCollection(session, ROSTER_STALE_MS);
    const map = await originalMap(original);
    const forms: FormView[] = [];
    for (const form of others) {
      const own = await mapOf(form, map);
      forms.push({
        form,
        role: form.formOf!.role,
        isReady: isReady(own),
        shared: (await sharedQuestions(form, all)).join(', '),
        match: matchView(map, own),
        students: original.sitters.filter(({ quizId }) => quizId === form.id).length,
      });
    }
    const data: FormsPage = {
      title: `Make-ups and versions: ${quiz.title}`,
      tab: 'forms',
      styles: ['blueprint'],
      quiz,
      original,
      forms,
      hasVersion: forms.some(({ role }) => role === 'version'),
    };
    return { view: 'assembly/forms', data };
  }),

  post('/quizzes/:quizId/forms', costly(staff), async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const { role } = parseForm(z.object({ role: z.enum(['make-up', 'version']) }), body);
    return { redirect: `/quizzes/${await makeForm(session, quiz, role)}/blueprint` };
  }),

  post('/quizzes/:quizId/versions', staff, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const wish = parseForm(z.object({ deals: checkbox, asItIs: checkbox }), body);
    await dealVersions(session, quiz, wish);
    return {
      redirect: `/quizzes/${originalIdOf(quiz)}/forms`,
      notice: wish.deals
        ? 'About half of those who have not begun will get version B.'
        : 'Everyone who has not begun will get the original.',
    };
  }),

  get('/quizzes/:quizId/make-up', graders, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    if (quiz.formOf?.role !== 'make-up') return { redirect: `/quizzes/${quiz.id}/forms` };
    const [forms, members] = await Promise.all([loadForms(quiz), studentsToName(session)]);
    const [original] = forms;
    if (original.publishedAt) await requestCollection(session, ROSTER_STALE_MS);
    const data: MakeUpPage = {
      title: `Students: ${quiz.title}`,
      tab: 'forms',
      styles: ['blueprint'],
      quiz,
      original,
      dates: datesOf(quiz, session.timeZone),
      isReady: isReady(await mapOf(quiz, await originalMap(original))),
      ...(await studentRows(quiz, forms, members)),
    };
    return { view: 'assembly/make-up', data };
  }),

  post('/quizzes/:quizId/make-up', graders, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const dates = datesOf(quiz, session.timeZone);
    const names = { opensAt: 'the opening time', closesAt: 'the closing time' };
    refuseIfStale(
      body,
      dates,
      (name) => `${names[name]} (now ${dates[name].replace('T', ' ') || 'none'})`,
    );
    const form = z.object({
      personId: repeated,
      opensAt: timeField('The opening time', session.timeZone),
      closesAt: timeField('The closing time', session.timeZone),
      asItIs: checkbox,
    });
    const { personId: personIds, closesAt, ...giving } = parseForm(form, body);
    if (closesAt === null) throw new Problem('invalid', 'Give the make-up a closing time.');
    const named = await giveMakeUp(session, quiz, { ...giving, personIds, closesAt });
    return {
      redirect: `/quizzes/${quiz.id}/make-up`,
      notice:
        named > 0
          ? `Given to ${counted(named, 'student')}. They open the original assignment. Itemwise sends them no message, so tell them.`
          : 'The dates are saved.',
    };
  }),

  post('/quizzes/:quizId/make-up/:personId/take-back', graders, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    await takeBack(session, quiz, params.personId);
    return { redirect: `/quizzes/${quiz.id}/make-up`, notice: 'They no longer have the make-up.' };
  }),
];
