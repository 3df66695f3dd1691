import type { ShownItem } from '../../domain/attempt.js';
import { dealItems } from '../../domain/dealing.js';
import { barrierTo, deadlineOf, type Barrier } from '../../domain/limits.js';
import { Problem } from '../../domain/problem.js';
import { approvedEntries } from '../../domain/quiz.js';
import type { Random } from '../../domain/random.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { derivedId } from '../../plumbing/ids.js';
import { insertAttempt } from '../../store/attempt-changes.js';
import { parametersOf } from '../../store/item-parameters.js';
import { withVersions } from '../../store/items.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { checkAccessCode } from './access-code.js';
import { refuseMasquerade } from './answer.js';
import { NOT_READY, progressOf, type Student } from './progress.js';

export const BARRIERS: Record<Barrier, string> = {
  'not-open': 'This quiz is not open yet.',
  closed: 'This quiz has closed. Ask your instructor if you need an extension.',
  'no-attempts-left': 'You have no attempts left.',
};

/**
 * The questions of a new attempt: approved, not dropped, drawn and shuffled as the quiz says. Draws
 * are balanced by difficulty, but for a `seeded` deal, which no calibration may change.
 */
export async function drawItems(quiz: StoredQuiz, seeded?: Random): Promise<ShownItem[]> {
  const entries = (await withVersions(quiz, approvedEntries(quiz))).filter(
    ({ item }) => ruleFor(item, quiz.regrades).kind !== 'drop',
  );
  const drawing = new Set(quiz.sections.flatMap(({ id, draw }) => (draw === null ? [] : id)));
  const pooled = entries.flatMap(({ item, sectionId }) => (drawing.has(sectionId) ? item : []));
  const known = pooled.length > 0 && !seeded ? await parametersOf(quiz.institutionId, pooled) : [];
  const difficulties = new Map([...known].map(([wordingId, { b }]) => [wordingId, b.median]));
  const pools = quiz.sections.map(({ id, draw }) => ({
    draw,
    difficulties,
    items: entries.flatMap(({ item, sectionId, points }) =>
      sectionId === id ? { ...corrected(item, quiz.regrades), points } : [],
    ),
  }));
  // Numbers are drawn for the key as it stands, but undoing a regrade must bring back the item's own.
  const ownKeys = new Map(entries.map(({ item }) => [item.itemId, item.key]));
  return dealItems(pools, quiz.settings, seeded ?? Math.random).map((shown) => ({
    ...shown,
    key: ownKeys.get(shown.itemId)!,
  }));
}

/** The id of the attempt under way, which is started if there is none. */
export async function startAttempt(student: Student, accessCode: string): Promise<string> {
  refuseMasquerade(student);
  const { quiz, limits, attempts } = await progressOf(student);
  const open = attempts.find((attempt) => attempt.submittedAt === null);
  if (open) return open.id;
  const startedAt = new Date();
  const barrier = barrierTo(limits, attempts.length, startedAt);
  if (barrier) throw new Problem('conflict', BARRIERS[barrier]);
  await checkAccessCode(student, quiz.settings.accessCode, accessCode);

  const shown = await drawItems(quiz);
  if (shown.length === 0) throw new Problem('conflict', NOT_READY);
  const { personId, link } = student;
  const number = attempts.length + 1;
  const id = derivedId('attempt', link.id, quiz.id, personId, number);
  await insertAttempt({
    ...ofQuiz(quiz),
    id,
    linkId: link.id,
    personId,
    number,
    shown,
    startedAt,
    deadline: deadlineOf(limits, startedAt),
    lmsClosesAt: link.limits.closesAt,
  });
  return id;
}
