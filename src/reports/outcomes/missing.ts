// Who has not sat a quiz that they should have. An LMS does not say whom a quiz is assigned to, or
// always when it is due, so the rest of the class has to show both.
import { latest } from '../../domain/limits.js';
import type { Quiz } from '../../domain/quiz.js';
import { sittingTimes, type QuizResults } from './results.js';

/** A quiz with no closing time is overdue this long after most of the class has sat it. */
const GRACE_MS = 7 * 24 * 3600_000;

export interface Enrolled {
  personId: string;
  sectionIds: string[];
}

type Dated = Pick<Quiz, 'settings' | 'allowances'>;

/** The places of the students who are overdue. `formOf` gives the form that each is to sit. */
export function overdueIn(
  results: QuizResults,
  students: Enrolled[],
  formOf: (personId: string) => Dated,
  now: Date,
): number[] {
  const times = sittingTimes(results);
  // A course that is used again keeps the quizzes of a class that has left.
  if (2 * times.length < results.sitters) return [];
  const hasSat = (place: number): boolean => results.forms[place]! >= 0;
  const sections = new Set(students.flatMap((one, at) => (hasSat(at) ? one.sectionIds : [])));
  const isSetFor = ({ sectionIds }: Enrolled): boolean =>
    sections.size === 0 || sectionIds.length === 0 || sectionIds.some((id) => sections.has(id));
  const mostHadSatAt = times[students.filter(isSetFor).length >> 1] ?? Infinity;

  return students.flatMap((student, place) => {
    if (hasSat(place) || !isSetFor(student)) return [];
    const { settings, allowances } = formOf(student.personId);
    const extension = allowances.find(({ personId }) => personId === student.personId)?.closesAt;
    const dueAt = settings.closesAt
      ? latest(settings.closesAt, extension ?? null)!.getTime()
      : Math.max(mostHadSatAt + GRACE_MS, extension?.getTime() ?? 0);
    return dueAt <= now.getTime() ? place : [];
  });
}
