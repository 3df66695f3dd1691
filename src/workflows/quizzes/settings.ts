import { isDeepStrictEqual } from 'node:util';
import { Problem } from '../../domain/problem.js';
import type { QuizSettings, Section } from '../../domain/quiz.js';
import { utcTime } from '../../domain/wording.js';
import { checkPoints } from '../../lms/gradebook/assignment-rules.js';
import { newId } from '../../plumbing/ids.js';
import { audit, type Actor } from '../../store/audit.js';
import { loadCourse } from '../../store/courses.js';
import { quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { retimeOpenAttempts } from '../taking/accommodate.js';

const JUST_NOW_MS = 30_000;

const NAMES: Record<keyof QuizSettings, string> = {
  points: 'points',
  opensAt: 'opening time',
  closesAt: 'closing time',
  minutes: 'time limit',
  attempts: 'attempts',
  countedAttempt: 'counted attempt',
  shuffleQuestions: 'question shuffling',
  shuffleOptions: 'option shuffling',

  release: 'release',
};

function spell(value: QuizSettings[keyof QuizSettings]): string {
  if (value === null) return 'none';
  if (value instanceof Date) return utcTime(value);
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value !== 'object') return String(value);
  return Object.entries(value)
    .map((part) => part.join(' '))
    .join(', ');
}

/** New settings reach attempts under way and, where they change a grade, the gradebook. */
export async function changeSettings(
  actor: Actor,
  quiz: StoredQuiz,
  title: string,
  settings: QuizSettings,
): Promise<void> {
  const course = await loadCourse(actor);
  checkPoints(course.lms, settings.points);
  if (settings.opensAt && settings.closesAt && settings.closesAt <= settings.opensAt) {
    throw new Problem('invalid', 'The closing time must be after the opening time.');
  }
  const closesIn = ({ closesAt }: QuizSettings): number =>
    (closesAt?.getTime() ?? Infinity) - Date.now();
  // Closing submits every open attempt and can release the key, so a slip must not do it.
  if (closesIn(settings) < -JUST_NOW_MS && closesIn(quiz.settings) > 0) {
    throw new Problem(
      'invalid',
      'That closing time has passed. Correct it, or use “Close the quiz now”.',
    );
  }
  const changed = (Object.keys(NAMES) as (keyof QuizSettings)[]).filter(
    (name) => !isDeepStrictEqual(quiz.settings[name], settings[name]),
  );
  const rescores = changed.some((name) => ['countedAttempt', 'release', 'closesAt'].includes(name));
  await Quizzes.updateOne(quizFilter(quiz), {
    $set: { title, settings, awaitsDates: false, ...(rescores && { rescoreId: newId() }) },
  });
  await retimeOpenAttempts({ ...quiz, settings });
  const changes = changed.map(
    (name) => `${NAMES[name]} from ${spell(quiz.settings[name])} to ${spell(settings[name])}`,
  );
  if (changes.length > 0) await audit(actor, quiz.id, `Changed ${changes.join('; ')}.`);
}

/** Sets how many of a section's questions each new attempt gets. Null gives all. */
export async function setDraw(
  actor: Actor,
  quiz: StoredQuiz,
  section: Section,
  draw: number | null,
): Promise<void> {
  if (section.draw === draw) return;
  await Quizzes.updateOne(
    { ...quizFilter(quiz), 'sections.id': section.id },
    { $set: { 'sections.$.draw': draw } },
  );
  await audit(
    actor,
    quiz.id,
    `Changed questions drawn from ${spell(section.draw)} to ${spell(draw)}.`,
  );
}
