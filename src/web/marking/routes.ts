import { z } from 'zod';
import { withValues } from '../../domain/kinds/calculated.js';
import { kindOf } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { stemInList } from '../../domain/question.js';
import { corrected, creditOf, ruleFor } from '../../domain/scoring.js';
import { sum } from '../../psychometrics/arithmetic.js';
import { loadVersions, withVersions } from '../../store/items.js';
import { namesIn } from '../../store/members.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { describeRule } from '../../workflows/grades/regrade.js';
import { studentsSeenBy } from '../../workflows/grades/students-seen.js';
import {
  markAnswer,
  markingProgress,
  markingRows,
  usedComments,
  type MarkingRow,
} from '../../workflows/marking/marking.js';
import { questionNumber } from '../../workflows/quizzes/entries.js';
import { graders } from '../access.js';
import { blankOr, repeated, textField } from '../fields.js';
import { refuseIfStale } from '../forms/stale.js';
import { presented } from '../questions/views.js';
import { get, parseForm, post } from '../route.js';
import type { CourseSession } from '../session.js';

const LONGEST_COMMENT = 2000;
const OFFERED_COMMENTS = 30;
const MARK = 'The mark must be a number, 0 or more.';

const viewForm = z.object({ attempt: z.string().optional(), names: z.literal('yes').optional() });

const markForm = z.object({
  marks: blankOr(z.coerce.number(MARK).min(0, MARK)),
  comment: textField('The comment', LONGEST_COMMENT),
  reuse: repeated,
  answeredAt: z.string().default(''),
});

const isUnmarked = ({ credit }: MarkingRow): boolean => credit === 'unmarked';

/** What the form shows of the mark that stands. */
function markValues({ item, mark }: MarkingRow): { marks: number | null; comment: string } {
  const credit = mark?.credit ?? null;
  return {
    marks: credit === null ? null : Number((credit * item.points).toFixed(4)),
    comment: mark?.comment ?? '',
  };
}

const addressOf = (quiz: StoredQuiz, { id, item }: MarkingRow, names: unknown): string =>
  `/quizzes/${quiz.id}/marking/${item.itemId}?attempt=${id}${names ? '&names=yes' : ''}`;

async function rowsFor(
  session: CourseSession,
  quizId: string,
  itemId: string,
): Promise<[StoredQuiz, MarkingRow[]]> {
  const quiz = await loadQuiz(session, quizId);
  return [quiz, await markingRows(quiz, itemId, (await studentsSeenBy(session)).has)];
}

const noSuchAnswer = (): Problem =>
  new Problem('not-found', 'No submitted attempt has that answer.');

export const markingRoutes = [
  get('/quizzes/:quizId/marking', graders, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const progress = await markingProgress(quiz, (await studentsSeenBy(session)).has);
    const questions = (await withVersions(quiz, progress))
      .map((row) => ({
        ...row,
        number: questionNumber(quiz, row.itemId),
        stem: stemInList(row.item),
        kind: kindOf(row.item).label,
      }))
      .sort(
        (one, other) =>
          Number(other.unmarked > 0) - Number(one.unmarked > 0) || one.number - other.number,
      );
    const unmarked = sum(questions.map((question) => question.unmarked));
    return {
      view: 'marking/questions',
      data: { title: `Marking: ${quiz.title}`, tab: 'marking', quiz, questions, unmarked },
    };
  }),

  get('/quizzes/:quizId/marking/:itemId', graders, async ({ session, params, query }) => {
    const { attempt, names } = parseForm(viewForm, query);
    const [quiz, rows] = await rowsFor(session, params.quizId, params.itemId);
    const row = attempt
      ? rows.find(({ id }) => id === attempt)
      : (rows.find(isUnmarked) ?? rows[0]);
    if (row === undefined) throw noSuchAnswer();
    // The address names the answer, so that a refused form comes back beside the same one.
    if (!attempt) return { redirect: addressOf(quiz, row, names) };
    const at = rows.indexOf(row);
    const [version] = await loadVersions(quiz, [row.item]);
    const present = await loadVersions(
      quiz,
      quiz.entries.filter(({ itemId }) => itemId === params.itemId),
    );
    const item = corrected(version!, quiz.regrades);
    const answer = row.answers[item.itemId];
    const rule = ruleFor(item, quiz.regrades);
    const byKey = creditOf({ ...row, marks: [] }, row.item, quiz.regrades);
    const number = questionNumber(quiz, item.itemId);
    const data = {
      title: number ? `Mark question ${number}` : 'Mark a removed question',
      tab: 'quizzes',
      quiz,
      row,
      names,
      student: names && (await namesIn(quiz))(row.personId),
      position: at + 1,
      count: rows.length,
      unmarked: rows.filter(isUnmarked).length,
      previous: rows[at - 1]?.id,
      next: rows[at + 1]?.id,
      question: {
        ...presented(item, {
          layout: row.item,
          response: answer?.response ?? null,
          key: item.key,
          rationales: {},
        }),
        stimulus: item.stimulus && withValues(item.stimulus.text, row.item),
      },
      answer,
      guide: kindOf(item).guide?.((present[0] ?? item).key),
      overruled: rule.kind !== 'rekey' && describeRule(rule, item),
      byKey: typeof byKey === 'number' && { marks: byKey * row.item.points },
      values: markValues(row),
      comments: usedComments(rows)
        .filter((comment) => !row.mark?.comment.includes(comment))
        .slice(0, OFFERED_COMMENTS),
    };
    return { view: 'marking/answer', data };
  }),

  post(
    '/quizzes/:quizId/marking/:itemId/:attemptId',
    graders,
    async ({ session, params, query, body }) => {
      const [quiz, rows] = await rowsFor(session, params.quizId, params.itemId);
      const at = rows.findIndex(({ id }) => id === params.attemptId);
      const row = rows[at];
      if (row === undefined) throw noSuchAnswer();
      const held = markValues(row);
      refuseIfStale(body, held, (name) =>
        name === 'marks'
          ? `the mark is now ${held.marks ?? 'empty'}`
          : `the comment is now “${held.comment}”`,
      );
      const { marks, comment, reuse, answeredAt } = parseForm(markForm, body);
      if (answeredAt !== String(row.answers[params.itemId]?.answeredAt ?? ''))
        throw new Problem(
          'conflict',
          'The student has changed this answer since you opened it. Read it again before you save.',
        );
      const whole = parseForm(
        textField('The comment', LONGEST_COMMENT),
        [...reuse, comment].join('\n'),
      );
      await markAnswer(session, quiz, row, marks, whole);

      const { names } = parseForm(viewForm, query);
      const later = [...rows.slice(at + 1), ...rows.slice(0, at)];
      const next = later.find(isUnmarked) ?? (isUnmarked(row) ? undefined : rows[at + 1]);
      if (next)
        return { redirect: addressOf(quiz, next, names), notice: `Answer ${at + 1} is saved.` };
      return {
        redirect: `/quizzes/${quiz.id}/marking`,
        notice: 'Saved. That was the last answer to this question.',
      };
    },
  ),
];
