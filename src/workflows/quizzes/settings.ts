import { isDeepStrictEqual } from 'node:util';
import { originalIdOf } from '../../domain/forms.js';
import { Problem } from '../../domain/problem.js';
import type { QuizSettings, Section } from '../../domain/quiz.js';
import { checkPoints } from '../../lms/gradebook/assignment-rules.js';
import { newId } from '../../plumbing/ids.js';
import { historyEntry, updateWithHistory, type Actor } from '../../store/audit.js';
import { loadCourse } from '../../store/courses.js';
import { inCourse } from '../../store/model.js';
import { bothVersions, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { retimeOpenAttempts } from '../taking/accommodate.js';
import { settingsLike } from './like.js';
import { changeInWords, flatSettings, SETTING_NAMES, type FlatSettings } from './setting-words.js';

const JUST_NOW_MS = 30_000;

export function checkDates({
  opensAt,
  closesAt,
}: Pick<QuizSettings, 'opensAt' | 'closesAt'>): void {
  if (opensAt && closesAt && closesAt <= opensAt)
    throw new Problem('invalid', 'The closing time must be after the opening time.');
}

/** A make-up shares the exam's points, and until it is given out follows all else but the dates. */
async function passToMakeUps(exam: StoredQuiz, settings: QuizSettings): Promise<void> {
  if (exam.formOf === null && exam.forms.length === 0) return;
  const undated = settingsLike(settings);
  const changes = (Object.keys(undated) as (keyof QuizSettings)[])
    .filter((name) => name !== 'opensAt' && name !== 'closesAt')
    .filter((name) => !isDeepStrictEqual(exam.settings[name], settings[name]))
    .map((name) => [`settings.${name}`, undated[name]] as const);
  if (changes.length === 0) return;
  const forms = { ...inCourse(exam), 'formOf.quizId': originalIdOf(exam) };
  const drafts = { ...forms, 'formOf.role': 'make-up' as const, publishedAt: null };
  await Quizzes.updateMany(drafts, { $set: Object.fromEntries(changes) });
  if (settings.points !== exam.settings.points)
    await Quizzes.updateMany(forms, { 'settings.points': settings.points });
}

/** New settings reach its other version, attempts under way and, where they change a grade, the gradebook. */
export async function changeSettings(
  actor: Actor,
  quiz: StoredQuiz,
  title: string,
  settings: QuizSettings,
): Promise<void> {
  const course = await loadCourse(actor);
  checkPoints(course.lms, settings.points);
  checkDates(settings);
  const closesIn = ({ closesAt }: QuizSettings): number =>
    (closesAt?.getTime() ?? Infinity) - Date.now();
  // Closing submits every open attempt and can release the key, so a slip must not do it.
  if (closesIn(settings) < -JUST_NOW_MS && closesIn(quiz.settings) > 0) {
    throw new Problem(
      'invalid',
      'That closing time has passed. Correct it, or use “Close the quiz now”.',
    );
  }
  const [before, after] = [flatSettings(quiz.settings), flatSettings(settings)];
  const changed = (Object.keys(SETTING_NAMES) as (keyof FlatSettings)[]).filter(
    (name) => !isDeepStrictEqual(before[name], after[name]),
  );
  const rescores = changed.some(
    (name) => name in settings.release || ['countedAttempt', 'closesAt'].includes(name),
  );
  const changes = changed.map((name) => changeInWords(before, after, name));
  await updateWithHistory(
    changes.length > 0 ? historyEntry(actor, quiz.id, `Changed ${changes.join('; ')}.`) : null,
    Quizzes,
    bothVersions(quiz),
    { $set: { settings, awaitsDates: false, ...(rescores && { rescoreId: newId() }) } },
  );
  if (title !== quiz.title) await Quizzes.updateOne(quizFilter(quiz), { title });
  if (quiz.formOf?.role !== 'make-up') await passToMakeUps(quiz, settings);
  await retimeOpenAttempts({ ...quiz, settings });
}

/** Sets how many of a section's questions each new attempt gets. Null gives all. */
export async function setDraw(
  actor: Actor,
  quiz: StoredQuiz,
  section: Section,
  draw: number | null,
): Promise<void> {
  if (section.draw === draw) return;
  const summary = `Changed questions drawn from ${section.draw ?? 'all'} to ${draw ?? 'all'}.`;
  await updateWithHistory(
    historyEntry(actor, quiz.id, summary),
    Quizzes,
    { ...quizFilter(quiz), 'sections.id': section.id },
    { $set: { 'sections.$.draw': draw } },
  );
}
