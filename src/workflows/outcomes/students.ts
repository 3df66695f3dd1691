// Who needs help, and with what.
import { formToSit } from '../../domain/forms.js';
import { letOthersRun } from '../../domain/turns.js';
import { mean } from '../../psychometrics/arithmetic.js';
import { fallsIn, type Fall } from '../../reports/outcomes/falling.js';
import { classPriorOf, masteryOf, type Mastery } from '../../reports/outcomes/mastery.js';
import { overdueIn } from '../../reports/outcomes/missing.js';
import { inOrderSat, type QuizResults } from '../../reports/outcomes/results.js';
import { Grades } from '../../store/grades.js';
import { Links } from '../../store/links.js';
import { displayName } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { resultsOf, type CourseResults, type Student } from './course-results.js';

/** A student is listed as missing for one of this many latest quizzes. */
const LATEST = 3;

export interface StudentRow {
  personId: string;
  lmsId: string;
  name: string;
  /** Their mean share of the marks over the quizzes that they sat. */
  share: number | null;
  /** Earliest first. */
  missed: StoredQuiz[];
  isMissing: boolean;
  fall: Fall | null;
  /** Beside the course's objectives. */
  mastery: Mastery[];
}

export interface ClassProgress {
  rows: StudentRow[];
  /** In the order that they were sat, each with a place for every row. */
  quizzes: QuizResults[];
  untagged: number;
}

/** For each quiz, the places of the students who missed it. */
async function absences(
  { course, forms, unsettled }: CourseResults,
  quizzes: QuizResults[],
  students: Student[],
): Promise<number[][]> {
  const links = await Links.find(inCourse(course), 'id quizId').lean();
  // An instructor who has put a grade in the gradebook has dealt with the absence.
  const graded = await Grades.find(
    { ...inCourse(course), state: 'held', inGradebook: { $gt: 0 } },
    'linkId personId',
  ).lean();
  const quizOn = new Map(links.map(({ id, quizId }) => [id, quizId]));
  const excused = new Set(graded.map(({ linkId, personId }) => quizOn.get(linkId) + personId));
  for (const { quizId, personId } of unsettled) excused.add(quizId + personId);

  const now = new Date();
  return quizzes.map((results) => {
    const all = new Map(forms.get(results.quizId)!.map(({ quiz }) => [quiz.id, quiz]));
    const original = all.get(results.quizId)!;
    const formOf = (personId: string): StoredQuiz =>
      all.get(formToSit(original, personId, [])) ?? original;
    return overdueIn(results, students, formOf, now).filter((place) =>
      [...all.keys()].every((quizId) => !excused.has(quizId + students[place]!.personId)),
    );
  });
}

/** Of the students who are enrolled now, and `alsoId` if that is one who has left. */
export async function classProgress(course: CourseResults, alsoId = ''): Promise<ClassProgress> {
  const students = course.students.filter(
    ({ role, enrolled, personId }) => (role === 'student' && enrolled) || personId === alsoId,
  );
  const results = await resultsOf(
    course,
    students.map(({ personId }) => personId),
  );
  const quizzes = inOrderSat(results.quizzes);
  await letOthersRun();
  const falls = fallsIn(quizzes, students.length);
  const absent = await absences(course, quizzes, students);
  const rows = students.map((student, place): StudentRow => {
    const shares = quizzes.map((quiz) => quiz.shares[place]!).filter((one) => !Number.isNaN(one));
    return {
      personId: student.personId,
      lmsId: student.lmsId,
      name: displayName(student),
      share: shares.length > 0 ? mean(shares) : null,
      missed: [],
      isMissing: false,
      fall: falls[place] ?? null,
      mastery: [],
    };
  });
  for (const [at, { quizId }] of quizzes.entries()) {
    const original = course.forms.get(quizId)!.find(({ quiz }) => quiz.id === quizId)!.quiz;
    for (const place of absent[at]!) {
      rows[place]!.missed.push(original);
      rows[place]!.isMissing ||= at >= quizzes.length - LATEST;
    }
  }
  for (const { tallies } of results.objectives.values()) {
    await letOthersRun();
    const prior = classPriorOf(tallies);
    tallies.forEach((tally, at) =>
      rows[at]!.mastery.push(masteryOf(tally, course.standard, prior)),
    );
  }
  return { rows, quizzes, untagged: results.untagged.size };
}
