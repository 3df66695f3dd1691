import { describeScales } from '../../reports/comparison-wording.js';
import { hasFault } from '../../reports/flags.js';
import { decimalOrDash, reliabilityText } from '../../reports/wording.js';
import type { FileQuiz } from '../../workflows/past-results/analyse-file.js';
import type { FileAnalysis } from '../../workflows/past-results/fit-file.js';
import { notesOn, summaryOf } from '../../workflows/past-results/read-file.js';
import { withMaths } from '../maths.js';
import { renderTemplate, stylesOf } from '../templates.js';
import { comparisonView } from '../reports/comparison-view.js';
import { quizView } from '../reports/quiz-view.js';

/** A browser labours under more charts than this many items need. */
const MOST_ITEMS_IN_FULL = 2000;

const faultsOf = ({ items }: FileQuiz): number => items.filter(hasFault).length;

export interface QuizOverview {
  title: string;
  students: number;
  questions: number;
  reliability: string;
  faults: number;
}

/** A row of the `file-quizzes` partial. */
export function overviewOf(quiz: FileQuiz): QuizOverview {
  return {
    title: quiz.title,
    students: quiz.statistics.students,
    questions: quiz.items.length,
    reliability: reliabilityText(quiz.statistics.reliability),
    faults: faultsOf(quiz),
  };
}

/** Empty for a file of one quiz. */
export function scalesNote(scales: string[][]): string {
  const sizes = scales.map(({ length }) => length);
  return scales.flat().length > 1 ? describeScales(sizes, 'quizzes') : '';
}

/** The reports of a file's quizzes, as one page that needs no other file. */
export async function reportFile(title: string, analysis: FileAnalysis): Promise<string> {
  const { answers, quizzes, scales, comparison, understood } = analysis;
  const several = quizzes.length > 1;
  const anchorOf = (at: number): string => (several ? `quiz-${at + 1}-` : '');
  const inFull = new Set<FileQuiz>();
  let room = MOST_ITEMS_IN_FULL;
  for (const quiz of quizzes.toSorted((one, other) => faultsOf(other) - faultsOf(one))) {
    if (room > 0) inFull.add(quiz);
    room -= quiz.items.length;
  }

  const sections = [];
  for (const [at, quiz] of quizzes.entries()) {
    const exams = quiz.exams.map((exam) => ({
      ...exam,
      reliability: decimalOrDash(exam.reliability?.value ?? null),
      predicted: decimalOrDash(exam.predictedReliability),
      items: exam.items.map((item) => answers.items[item]!.id).join(', '),
    }));
    sections.push({
      ...overviewOf(quiz),
      anchor: `${anchorOf(at)}report`,
      href: inFull.has(quiz) && `#${anchorOf(at)}report`,
      exams,
      report: inFull.has(quiz) && (await quizView(quiz, { idPrefix: anchorOf(at), scale: null })),
    });
  }
  const page = renderTemplate('past-results/file', {
    title,
    base: '',
    css: stylesOf('itemwise', 'report'),
    notes: [summaryOf(understood), ...notesOn(understood), scalesNote(scales)].filter(Boolean),
    several,
    shortened: inFull.size < quizzes.length && inFull.size,
    sections,
    comparison: await comparisonView(comparison),
  });
  return withMaths(page, null);
}
