import { z } from 'zod';
import type { Objective } from '../../domain/objectives.js';
import { Problem } from '../../domain/problem.js';
import { mean } from '../../psychometrics/arithmetic.js';
import { FEWEST_ANSWERS } from '../../reports/outcomes/mastery.js';
import { practiceCounts, type PracticeCount } from '../../store/practice-counts.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { answersBehind, type AnswersInAttempt } from '../../workflows/outcomes/answers.js';
import { loadCourseResults } from '../../workflows/outcomes/course-results.js';
import { classProgress } from '../../workflows/outcomes/students.js';
import { graders } from '../access.js';
import { paged, pageField, type Pager } from '../paging.js';
import { get, parseForm, type PageData } from '../route.js';
import { EVERYTHING, questionsFor, type AttemptQuestion } from '../taking/questions.js';
import { masteryCell, percent, reasonsOf, type MasteryCell, type Reason } from './words.js';

const ATTEMPTS_A_PAGE = 8;

const studentQuery = z.object({ objective: z.string().optional(), page: pageField });

interface StudentPage extends PageData {
  personId: string;
  reasons: Reason[];
  objectives: (Objective & MasteryCell)[];
  quizzes: { quiz: StoredQuiz; result: string; classShare: string }[];
  practice: PracticeCount | undefined;
}

interface AttemptView extends Pick<AnswersInAttempt, 'quiz' | 'attempt'> {
  questions: (AttemptQuestion & { at: number; counts: boolean })[];
}

interface AnswersPage extends PageData {
  personId: string;
  name: string;
  objective: Objective & MasteryCell;
  standard: number;
  fewest: number;
  attempts: AttemptView[];
  practice: PracticeCount | undefined;
  pager: Pager;
}

async function attemptView({ quiz, attempt, questions }: AnswersInAttempt): Promise<AttemptView> {
  const shown = questions.map(({ at }) => attempt.shown[at]!);
  const views = await questionsFor(
    quiz,
    { ...attempt, shown },
    { ...EVERYTHING, explanations: false },
  );
  return {
    quiz,
    attempt,
    questions: questions.map(({ at, counts }, place) => ({ ...views[place]!, at, counts })),
  };
}

export const studentRoute = get('/students/:personId', graders, async (request) => {
  const { session, params } = request;
  const { personId } = params;
  const { objective: objectiveId, page } = parseForm(studentQuery, request.query);
  const results = await loadCourseResults(session);
  const { standard } = results;
  const progress = await classProgress(results, personId);
  const place = progress.rows.findIndex((row) => row.personId === personId);
  const row = progress.rows[place];
  if (row === undefined) throw new Problem('not-found', 'This course has no such student.');

  const objectives = results.objectives.map((objective, at) => ({
    ...objective,
    ...masteryCell(row.mastery[at]!, standard),
  }));
  const quizzes = progress.quizzes.map(({ quizId, forms, shares }) => {
    const all = results.forms.get(quizId)!.map(({ quiz }) => quiz);
    const [sat, share] = [all[forms[place]!], shares[place]!];
    const absence = row.missed.some(({ id }) => id === quizId) ? 'Missed' : 'Not sat';
    const marked = shares.filter((one) => !Number.isNaN(one));
    return {
      sat,
      quiz: sat ?? all.find(({ id }) => id === quizId)!,
      result: !sat ? absence : Number.isNaN(share) ? 'Not marked' : percent(share),
      classShare: marked.length > 0 ? percent(mean(marked)) : '',
    };
  });
  const frame = { tab: 'students', styles: ['outcomes'], personId };
  if (objectiveId === undefined) {
    const practice = (await practiceCounts(session, [personId])).get(personId);
    const data: StudentPage = {
      ...{ ...frame, title: row.name, reasons: reasonsOf(row), objectives, quizzes, practice },
    };
    return { view: 'outcomes/student', data };
  }

  const objective = objectives.find(({ id }) => id === objectiveId);
  if (objective === undefined) throw new Problem('not-found', 'This course has no such objective.');
  const latestFirst = quizzes.flatMap(({ sat }) => sat ?? []).reverse();
  const { attempts, practice } = await answersBehind(session, latestFirst, {
    personId,
    objectiveId,
  });
  const filters = { objective: objectiveId, page };
  const { rows, pager } = await paged(ATTEMPTS_A_PAGE, filters, ({ skip, limit }) =>
    Promise.resolve(attempts.slice(skip, skip + limit)),
  );
  const data: AnswersPage = {
    ...{ ...frame, title: `${row.name}: answers`, name: row.name, objective, standard },
    ...{ fewest: FEWEST_ANSWERS, practice, pager },
    attempts: await Promise.all(rows.map(attemptView)),
  };
  return { view: 'outcomes/answers', data };
});
