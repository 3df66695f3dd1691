import { earnsPoint, ruleFor } from '../../domain/scoring.js';
import { AnswerLog } from '../../reports/answer-log.js';
import { inAnswerOrder } from '../../reports/answer-order.js';
import type { Answers } from '../../reports/answers.js';
import { Attempts } from '../../store/attempts.js';
import { ItemVersions } from '../../store/items.js';
import { Members } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { Quizzes } from '../../store/quizzes.js';

export interface CourseAnswers extends Answers {
  courseId: string;
  studentIds: string[];
  /** Beside `items`: wording and accepted options. Courses share an item only if both match. */
  identities: string[];
}

const SCORED_FIELDS = 'quizId personId startedAt choices shown.itemId shown.wordingId shown.keyId';
/** Decoding a batch holds up the pages, so batches are small. */
const BATCH_SIZE = 200;

/** What students chose, marked against the keys as they stand now. */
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
  const counted = {
    ...course,
    quizId: { $in: [...regrades.keys()] },
    personId: { $nin: staff },
    submittedAt: submittedBy ? { $lte: submittedBy } : { $ne: null },
  };
  const log = new AnswerLog();
  const keys = new Map<string, Set<string>>();
  const attempts = Attempts.find(counted, SCORED_FIELDS).lean().cursor({ batchSize: BATCH_SIZE });
  for await (const { quizId, personId, startedAt, shown, choices } of attempts) {
    // Opening a quiz and answering nothing is an absence, not a row of wrong answers.
    if (Object.keys(choices).length === 0) continue;
    for (const item of shown) {
      const rule = ruleFor(item, regrades.get(quizId)!);
      if (rule.kind !== 'accept') continue;
      const accepted = keys.get(item.wordingId) ?? new Set();
      for (const optionId of rule.optionIds) accepted.add(optionId);
      keys.set(item.wordingId, accepted);
      const choice = choices[item.itemId]?.optionId;
      log.add({
        student: personId,
        item: item.wordingId,
        quiz: quizId,
        // Attempt numbers start again on each link to a quiz.
        attempt: startedAt.getTime(),
        correct: earnsPoint(rule, choice) === true,
        choice: choice ?? '',
      });
    }
  }

  const versions = await ItemVersions.find(course, 'wordingId options.id').lean();
  const optionsOf = new Map(versions.map(({ wordingId, options }) => [wordingId, options]));
  const keyOf = (wordingId: string): string[] => [...keys.get(wordingId)!].sort();
  const answers = log.finish({
    superscore,
    describe: (wordingId) => {
      const options = optionsOf.get(wordingId);
      if (options === undefined) throw new Error(`The wording ${wordingId} is missing.`);
      return { options: options.map(({ id }) => id), key: keyOf(wordingId)[0]! };
    },
  });
  const identities = answers.items.map(({ id }) => [id, ...keyOf(id)].join(' '));
  return { ...inAnswerOrder(answers), courseId: course.courseId, identities };
}
