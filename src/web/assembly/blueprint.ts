// Building an exam to a blueprint, and keeping it to that.
import { z } from 'zod';
import { cellInWords, PLAIN_BLUEPRINT } from '../../domain/blueprint.js';
import { groupBy } from '../../domain/grouping.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { objectivesOf } from '../../store/objectives.js';
import { loadForms, loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import type { WritingJob } from '../../store/writing-jobs.js';
import { audienceOf } from '../../workflows/assembly/audience.js';
import {
  candidateOutlines,
  candidatesFor,
  onOneScale,
} from '../../workflows/assembly/candidates.js';
import { createExam, fill } from '../../workflows/assembly/fill.js';
import { sharedQuestions } from '../../workflows/assembly/forms.js';
import {
  gapsOf,
  hasItsQuestions,
  isMet,
  marksOf,
  questionsOf,
  mapsFor,
} from '../../workflows/assembly/item-map.js';
import { usedItemIds } from '../../workflows/assembly/plan.js';
import { alternativesTo, averageScoreOn, swap } from '../../workflows/assembly/swap.js';
import {
  bankJobScope,
  cancelWriting,
  latestWritingJob,
  requestRating,
} from '../../workflows/authoring/request-writing.js';
import type { ApprovedQuestion } from '../../workflows/bank/approved.js';
import { bankCourses } from '../../workflows/bank/bank.js';
import { staff } from '../access.js';
import { blankOr, quizTitleField } from '../fields.js';
import { refuseIfStale } from '../forms/stale.js';
import { costly } from '../limits.js';
import { get, parseForm, post, type PageData, type Reply } from '../route.js';
import type { CourseSession } from '../session.js';
import {
  blueprintFields,
  blueprintIn,
  blueprintValues,
  type BlueprintFields,
} from './blueprint-form.js';
import {
  forecastView,
  gapViews,
  matchView,
  questionRow,
  tallyOf,
  type ForecastView,
  type GapView,
  type MatchView,
  type QuestionRow,
  type TallyRow,
} from './views.js';

const USUAL_LENGTH = 20;
const MOST_RATED = 500;
const AIM = 'The reliability to reach must be from 0.5 to 0.95.';

const newExamForm = z.object({
  title: quizTitleField,
  also: blankOr(z.enum(['make-up', 'version'])),
  reliability: blankOr(z.coerce.number(AIM).min(0.5, AIM).max(0.95, AIM)),
});

interface NewExamPage extends PageData {
  fields: BlueprintFields;
  approved: number;
  untagged: number;
  unrated: number;
  job: WritingJob | null;
}

interface ShownQuestion extends QuestionRow {
  /** What an average student would score on it. */
  average: { share: number } | null;
  isUsed: boolean;
}

interface BlueprintPage extends PageData {
  quiz: StoredQuiz;
  isMet: boolean;
  lacksOnlyMarks: boolean;
  tally: TallyRow[];
  marks: { wanted: number | null; has: number };
  gaps: GapView[];
  waiting: number;
  shared: string;
  forecast: ForecastView;
  match: MatchView | null;
  questions: (ShownQuestion & { marks: number; approved: boolean })[];
  /** Null for a form, whose blueprint is its original's. */
  fields: BlueprintFields | null;
}

interface SwapPage extends PageData {
  quiz: StoredQuiz;
  old: QuestionRow;
  objectives: { id: string; text: string }[];
  objectiveId: string;
  alternatives: (ShownQuestion & { changes: string[] })[];
}

const unratedAmong = <One extends Pick<ApprovedQuestion, 'tags' | 'parameters'>>(
  bank: One[],
): One[] =>
  bank
    .filter(({ tags, parameters }) => tags.judgedDifficulty === null && parameters === null)
    .slice(0, MOST_RATED);

const average = (share: number | null): ShownQuestion['average'] =>
  share === null ? null : { share };

async function afterFilling(
  session: CourseSession,
  quizId: string,
  { added, removed }: { added: number; removed: number },
): Promise<Reply> {
  const { own } = await mapsFor(await loadQuiz(session, quizId));
  const notice = [
    added > 0 && `Added ${counted(added, 'question')} from the bank.`,
    removed > 0 && `Took out ${counted(removed, 'question')} that did not fit.`,
    gapsOf(own).length > 0 ? 'The bank has nothing more that fits.' : 'The marks are shared out.',
  ];
  return { redirect: `/quizzes/${quizId}/blueprint`, notice: notice.filter(Boolean).join(' ') };
}

export const blueprintRoutes = [
  get('/bank/assemble', staff, async ({ session }) => {
    // The job first: once it reads as done, the questions that are read next have their ratings.
    const job = await latestWritingJob(bankJobScope(session));
    const [{ outlines: bank }, objectives, courses] = await Promise.all([
      candidateOutlines(session),
      objectivesOf(session),
      bankCourses(session),
    ]);
    const byObjective = groupBy(bank, ({ tags }) => tags.objectiveId);
    const questions = Math.min(USUAL_LENGTH, bank.length) || USUAL_LENGTH;
    const data: NewExamPage = {
      title: 'Build an exam',
      tab: 'quizzes',
      scripts: ['refresh'],
      styles: ['blueprint'],
      fields: blueprintFields(
        { ...PLAIN_BLUEPRINT, questions, marks: null, lines: [] },
        objectives,
        {
          hasOtherCourses: courses.length > 1,
          inBank: (id) => byObjective.get(id)?.length ?? 0,
        },
      ),
      approved: bank.length,
      untagged: byObjective.get(null)?.length ?? 0,
      unrated: modelSettings() ? unratedAmong(bank).length : 0,
      job,
    };
    return { view: 'assembly/new-exam', data };
  }),

  post('/bank/exams', costly(staff), async ({ session, body }) => {
    const exam = parseForm(newExamForm, body);
    const blueprint = blueprintIn(body, await objectivesOf(session));
    return { redirect: `/quizzes/${await createExam(session, { ...exam, blueprint })}/blueprint` };
  }),

  post('/bank/rate', costly(staff), async ({ session }) => {
    await requestRating(session, unratedAmong(await candidatesFor(session, PLAIN_BLUEPRINT)));
    return { redirect: '/bank/assemble' };
  }),

  post('/bank/rate/cancel', staff, async ({ session }) => {
    await cancelWriting(bankJobScope(session));
    return { redirect: '/bank/assemble' };
  }),

  get('/quizzes/:quizId/blueprint', staff, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const [{ own, original }, forms, audience, used, courses] = await Promise.all([
      mapsFor(quiz),
      loadForms(quiz),
      audienceOf(session),
      usedItemIds(session, quiz.id),
      bankCourses(session),
    ]);
    const { blueprint, objectives, places } = own;
    const estimateOf = onOneScale(questionsOf(places));
    const shared = (await sharedQuestions(quiz, forms)).join(', ');
    const isGivenAway = quiz.formOf !== null && shared !== '';
    const data: BlueprintPage = {
      title: `Blueprint: ${quiz.title}`,
      tab: 'blueprint',
      styles: ['blueprint'],
      quiz,
      isMet: isMet(own) && !isGivenAway,
      lacksOnlyMarks: hasItsQuestions(own) && !isMet(own) && !isGivenAway,
      tally: tallyOf(own),
      marks: { wanted: blueprint.marks, has: marksOf(places) },
      gaps: gapViews(own),
      waiting: places.filter(({ entry }) => !entry.approved).length,
      shared,
      forecast: forecastView(own, audience),
      match: quiz.formOf && matchView(original, own),
      questions: places.map(({ question, entry }) => ({
        ...questionRow(question, objectives),
        average: average(averageScoreOn(estimateOf(question))),
        isUsed: used.has(question.itemId),
        marks: entry.points,
        approved: entry.approved,
      })),
      fields:
        quiz.formOf || quiz.isPretest
          ? null
          : blueprintFields(blueprint, objectives, { hasOtherCourses: courses.length > 1 }),
    };
    return { view: 'assembly/blueprint', data };
  }),

  post('/quizzes/:quizId/blueprint', costly(staff), async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    if (quiz.formOf) throw new Problem('conflict', "A form has its original's blueprint.");
    const { blueprint, objectives } = (await mapsFor(quiz)).own;
    refuseIfStale(
      body,
      blueprintValues(blueprint, objectives),
      () => 'the blueprint is now as tallied here',
    );
    return afterFilling(session, quiz.id, await fill(session, quiz, blueprintIn(body, objectives)));
  }),

  post('/quizzes/:quizId/fill', costly(staff), async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    return afterFilling(session, quiz.id, await fill(session, quiz));
  }),

  get('/quizzes/:quizId/items/:itemId/swap', staff, async ({ session, params, query }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const { own } = await mapsFor(quiz);
    const { objectives, places } = own;
    const at = places.findIndex(({ entry }) => entry.itemId === params.itemId);
    if (at === -1) throw new Problem('not-found', 'That question is no longer in this quiz.');
    const old = places[at]!.question;
    const asked = z.object({ objective: z.string().default(old.tags.objectiveId ?? '') });
    const { objective } = parseForm(asked, query);
    const objectiveId = objectives.find(({ id }) => id === objective)?.id ?? null;
    const data: SwapPage = {
      title: `Swap question ${at + 1}`,
      styles: ['blueprint'],
      quiz,
      old: questionRow(old, objectives),
      objectives,
      objectiveId: objectiveId ?? '',
      alternatives: (await alternativesTo(session, own, old, objectiveId)).map((one) => ({
        ...questionRow(one.question, objectives),
        average: average(one.share),
        isUsed: one.isUsed,
        changes: one.changes.map(
          ({ quota, by }) => `${cellInWords(quota, objectives)}: one ${by > 0 ? 'more' : 'fewer'}`,
        ),
      })),
    };
    return { view: 'assembly/swap', data };
  }),

  post('/quizzes/:quizId/items/:itemId/swap', staff, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const { seen } = parseForm(z.object({ seen: z.string('Choose a question.') }), body);
    const itemId = await swap(session, quiz, params.itemId, seen);
    return { redirect: `/quizzes/${quiz.id}/blueprint#item-${itemId}` };
  }),
];
