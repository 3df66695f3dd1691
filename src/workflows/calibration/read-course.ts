import { answeredCount } from '../../domain/attempt.js';
import { kindOf, type Key } from '../../domain/kinds/index.js';
import { idsOf } from '../../domain/kinds/kind.js';
import { keyIdentity } from '../../domain/question.js';
import { creditOf, ruleFor } from '../../domain/scoring.js';
import { eachInTurns } from '../../domain/turns.js';
import { threadPool } from '../../psychometrics/sampler/threads.js';
import { BLANK, blanksOf } from '../../psychometrics/sheet.js';
import { AnswerLog } from '../../reports/answer-log.js';
import type { Answers, LeftOut } from '../../reports/answers.js';
import { eachCountedAttempt } from '../../store/attempts.js';
import { versionsIn } from '../../store/items.js';
import { Members } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { Quizzes } from '../../store/quizzes.js';
import numberAnswers, {
  type Description,
  type Numbered,
  type Numbering,
} from './number-answers.js';
import { rivalsAmong } from './rivals.js';

/** Fewer answers are not worth a thread. */
const MOST_SORTED_HERE = 10_000;

const numberOnThread = threadPool<Numbering, Numbered>(
  new URL('./number-answers.js', import.meta.url),
);

export interface CourseAnswers extends Answers {
  courseId: string;
  studentIds: string[];
  /** Beside `items`: wording and keys. Courses share an item only if both match. */
  identities: string[];
}

/** What students answered, marked against the keys as they stand now. */
export async function readCourse(
  scope: InCourse & { onlyQuizId?: string },
  superscore: boolean,
  submittedBy?: Date,
): Promise<CourseAnswers> {
  const course = inCourse(scope);
  const [quizzes, staff] = await Promise.all([
    Quizzes.find(
      { ...course, ...(scope.onlyQuizId && { id: scope.onlyQuizId }) },
      'id regrades',
    ).lean(),
    Members.distinct('personId', { ...course, uncounted: true }),
  ]);
  const regrades = new Map(quizzes.map((quiz) => [quiz.id, quiz.regrades]));
  const counted = { quizIds: [...regrades.keys()], uncountedIds: staff, submittedBy };
  const log = new AnswerLog();
  /** By wording, then by identity: quizzes can mark one wording by different keys. */
  const keys = new Map<string, Map<string, Key>>();
  /** By wording, for questions whose key can be made to accept a typed answer. */
  const wrongAnswers = new Map<string, Map<string, number>>();
  const seen = new Map(
    quizzes.map(({ id }) => [
      id,
      {
        blank: new Set<string>(),
        answered: new Set<string>(),
        retakers: new Set<string>(),
        unmarked: new Set<string>(),
        awaitingMarks: 0,
      },
    ]),
  );
  for await (const attempt of eachInTurns(eachCountedAttempt(course, counted))) {
    const { quizId, personId, startedAt, shown, answers } = attempt;
    // Opening a quiz and answering nothing is an absence, not a row of wrong answers.
    const isBlank = answeredCount(attempt) === 0;
    const sitting = seen.get(quizId)!;
    if (!isBlank && sitting.answered.has(personId)) sitting.retakers.add(personId);
    sitting[isBlank ? 'blank' : 'answered'].add(personId);
    if (isBlank) continue;
    const blanks = blanksOf(
      shown.map(({ itemId }) => (answers[itemId]?.response ?? null) !== null),
    );
    for (const [at, item] of shown.entries()) {
      const rule = ruleFor(item, regrades.get(quizId)!);
      const credit = creditOf(attempt, item, regrades.get(quizId)!);
      if (rule.kind !== 'rekey' || item.points === 0) sitting.unmarked.add(item.itemId);
      else if (credit === 'unmarked') sitting.awaitingMarks++;
      if (rule.kind !== 'rekey' || typeof credit !== 'number' || item.points === 0) continue;
      const known = keys.get(item.wordingId) ?? new Map<string, Key>();
      keys.set(
        item.wordingId,
        known.set(keyIdentity({ kind: item.kind, key: rule.key }), rule.key),
      );
      const response = answers[item.itemId]?.response ?? null;
      const kind = kindOf(item);
      const choice = response === null ? '' : kind.category(response, item, rule.key);
      if (kind.accepting && !kind.choices && credit === 0 && choice !== '') {
        const counts = wrongAnswers.get(item.wordingId) ?? new Map<string, number>();
        wrongAnswers.set(item.wordingId, counts.set(choice, (counts.get(choice) ?? 0) + 1));
      }
      log.add({
        student: personId,
        item: item.wordingId,
        quiz: quizId,
        // Attempt numbers start again on each link to a quiz.
        attempt: startedAt.getTime(),
        correct: credit === 1,
        credit,
        points: item.points,
        // A blank that a person gave marks to stands as an answer.
        blank: credit > 0 ? BLANK.no : blanks[at]!,
        choice,
      });
    }
  }

  const versions = new Map(
    (await versionsIn(course, [...keys.keys()])).map((one) => [one.wordingId, one]),
  );
  function describe(wordingId: string): Description {
    const item = versions.get(wordingId);
    if (item === undefined) throw new Error(`The wording ${wordingId} is missing.`);
    const [used, wrong] = [[...keys.get(wordingId)!.values()], wrongAnswers.get(wordingId)];
    if (wrong) return { options: [], key: '', rivals: rivalsAmong(wrong, item, used[0]!) };
    const all = used.flatMap((key) => kindOf(item).choices?.(item.body, key) ?? []);
    return {
      options: idsOf(all[0]?.options ?? []),
      key: all.flatMap(({ rightIds }) => rightIds).sort()[0] ?? '',
    };
  }
  const descriptions = new Map([...keys.keys()].map((id) => [id, describe(id)]));
  const numbering = { log, superscore, descriptions };
  const answers = await (log.size > MOST_SORTED_HERE ? numberOnThread : numberAnswers)(numbering);
  // Stored anchors are found by these, so their form must not change.
  const keysOf = (wordingId: string): string[] =>
    [
      ...new Set([...keys.get(wordingId)!.keys()].flatMap((identity) => identity.split(' '))),
    ].sort();
  const identities = answers.items.map(({ id }) => [id, ...keysOf(id)].join(' '));
  const leftOut: Record<string, LeftOut> = {};
  for (const [quizId, { blank, answered, retakers, unmarked, awaitingMarks }] of seen) {
    const blankStudents = [...blank].filter((personId) => !answered.has(personId)).length;
    const keptMarks = regrades
      .get(quizId)!
      .some(
        ({ rule, neverLower, undoneAt }) =>
          rule.kind === 'rekey' && neverLower && undoneAt === null,
      );
    if (keptMarks || blankStudents + unmarked.size + awaitingMarks + retakers.size > 0)
      leftOut[quizId] = {
        blankStudents,
        unmarkedQuestions: unmarked.size,
        ...(awaitingMarks > 0 && { awaitingMarks }),
        ...(retakers.size > 0 && { retakers: retakers.size }),
        ...(keptMarks && { keptMarks }),
      };
  }
  return { ...answers, leftOut, courseId: course.courseId, identities };
}
