import type { ItemRead } from '../../formats/past-results/settle.js';
import type { Drift } from '../../psychometrics/drift.js';
import { compareExams, type ComparedExam } from '../../psychometrics/exams/compare.js';
import type { Fit } from '../../psychometrics/fit.js';
import { sharedScales } from '../../psychometrics/scales.js';
import { analyseQuizzes, type ItemAnalysis } from '../../reports/analyse.js';
import { byName } from '../../reports/answer-log.js';
import { sheetsOf } from '../../reports/answers.js';
import { Comparer, contributionOf, type Comparison } from '../../reports/comparison.js';
import { withDrift, type Described, type QuizReport } from '../../reports/report.js';
import { byTerm, driftOf, difficultiesIn } from '../../reports/terms.js';
import type { FileAnswers, ReadingSummary } from './read-file.js';

/** One quiz of a file, in one term. */
export interface FileQuiz extends QuizReport {
  title: string;
  quiz: string;
  term: string;
  drift: Map<string, Drift>;
  exams: ComparedExam[];
}

/** What a file's report is made from. It names no student. */
export interface FileReport {
  quizzes: FileQuiz[];
  /** The titles of the quizzes that share each scale. */
  scales: string[][];
  comparison: Comparison;
  understood: ReadingSummary;
}

/** `shorten` compares exams of so many items, built from each longer quiz. */
export function analyseFile(
  file: FileAnswers,
  fit: Fit,
  { seed, shorten = Infinity }: { seed: number; shorten?: number },
): FileReport {
  const { answers, sittings, superscored, understood } = file;
  const analyses = analyseQuizzes(answers, fit, seed);
  const sheets = sheetsOf(answers);

  const terms = [...new Set([...sittings.values()].map(({ term }) => term))].sort(byTerm);
  const drifts = driftOf(
    analyses.map((analysis) => ({
      when: terms.indexOf(sittings.get(analysis.quiz)!.term),
      difficulties: difficultiesIn(analysis),
    })),
    1,
  );
  const conceptOf = (item: number): string =>
    file.items.get(answers.items[item]!.id)!.concept ?? '';
  const comparer = new Comparer();
  const quizzes = analyses.map(({ draws, ...analysis }, at): FileQuiz => {
    const contribution = contributionOf(analysis, (item) => file.items.get(item)!.group ?? '');
    if (contribution) comparer.add(contribution, draws);
    const { items, ...statistics } = analysis;
    const drift = drifts[at]!;
    return {
      ...sittings.get(analysis.quiz)!,
      title: analysis.quiz,
      statistics,
      items: items
        .map((item) =>
          withDrift(
            { ...item, ...described(item, file.items.get(item.item)!) },
            drift.get(item.item),
          ),
        )
        .sort((one, other) => byName(one.mark, other.mark)),
      superscored,
      drift,
      exams: items.length > shorten ? compareExams(sheets[at]!, fit, conceptOf, shorten) : [],
    };
  });

  // Items are told from students by sign.
  const links = sheets.map(({ students, columns }) => [
    ...students,
    ...columns.map(({ item }) => ~item),
  ]);
  const scales = sharedScales(links).map((scale) => scale.map((at) => quizzes[at]!.title));
  return { quizzes, scales, comparison: comparer.finish(), understood };
}

/** A file's plain text, with its TeX kept. */
function asMarkdown(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  return line.replace(/\\\(.*?\\\)|[\\*_`~&!]/g, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
}

/** An id that needs no "Item" before it. */
const NAMED = /^(q|question|item)[ ._]*\d/i;

function described(
  { item, optionIds }: ItemAnalysis,
  { number, stem, concept = '', options }: ItemRead,
): Described {
  return {
    name: number ? `Question ${number}` : NAMED.test(item) ? item : `Item ${item}`,
    mark: number ?? item,
    stem: asMarkdown(stem),
    concept,
    options: optionIds.map((id) => ({ label: options.get(id)!, text: '' })),
    source: null,
  };
}
