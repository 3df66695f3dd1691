import { counted } from '../../domain/wording.js';
import { optionId } from '../../formats/responses/cells.js';
import { readKey } from '../../formats/responses/key.js';
import { readResponses, type ResponseFile } from '../../formats/responses/long-form.js';
import type { Drift } from '../../psychometrics/drift.js';
import { compareExams, type ComparedExam } from '../../psychometrics/exams/compare.js';
import type { Fit } from '../../psychometrics/fit.js';
import { fitModel } from '../../psychometrics/sampler/fit-model.js';
import { sharedScales } from '../../psychometrics/scales.js';
import { analyseQuizzes, type ItemAnalysis } from '../../reports/analyse.js';
import { AnswerLog, byName } from '../../reports/answer-log.js';
import { sheetsOf, type Answers } from '../../reports/answers.js';
import { Comparer, contributionOf, type Comparison } from '../../reports/comparison.js';
import { withDrift, type Described, type QuizReport } from '../../reports/report.js';
import { byTerm, driftOf, sightingsIn } from '../../reports/terms.js';

export interface FileOptions {
  key?: string;
  seed: number;
  superscore?: boolean;
  /** Compare exams of this many items, built from each longer quiz. */
  shorten?: number;
}

/** One quiz of a file, in one term. */
export interface FileQuiz extends QuizReport {
  title: string;
  quiz: string;
  term: string;
  drift: Map<string, Drift>;
  exams: ComparedExam[];
}

interface Taker {
  student: string;
  course: string;
  term: string;
}

export interface FileAnalysis {
  answers: Answers & { studentIds: string[] };
  /** Whose each of the fit's abilities is. */
  takers: Taker[];
  fit: Fit;
  quizzes: FileQuiz[];
  /** The titles of the quizzes that share each scale. */
  scales: string[][];
  comparison: Comparison;
  notes: string[];
}

const qualified = (name: string, ...within: string[]): string =>
  within.some(Boolean) ? `${name} (${within.filter(Boolean).join(', ')})` : name;

export async function analyseFile(
  path: string,
  { key: keyPath, seed, superscore = false, shorten = Infinity }: FileOptions,
  onProgress: (message: string) => void,
): Promise<FileAnalysis> {
  const { answers, file, takers, sittings } = await readAnswers(path, keyPath, superscore);
  onProgress(
    `Fitting ${counted(answers.correct.length, 'response')} to ${counted(answers.itemCount, 'item')}.`,
  );
  const fit = await fitModel(answers, { seed });
  const analyses = analyseQuizzes(answers, fit, seed);
  const sheets = sheetsOf(answers);

  const terms = [...new Set([...sittings.values()].map(({ term }) => term))].sort(byTerm);
  const drifts = driftOf(
    analyses.map((analysis) => ({
      when: terms.indexOf(sittings.get(analysis.quiz)!.term),
      sightings: sightingsIn(analysis),
    })),
    1,
  );
  const conceptOf = (item: number): string =>
    file.labels.get(answers.items[item]!.id)?.concept ?? '';
  const comparer = new Comparer();
  const quizzes = analyses.map(({ draws, ...analysis }, at): FileQuiz => {
    const contribution = contributionOf(analysis, (item) => file.labels.get(item)?.group ?? '');
    if (contribution) comparer.add(contribution, draws);
    const { items, ...statistics } = analysis;
    const drift = drifts[at]!;
    return {
      ...sittings.get(analysis.quiz)!,
      title: analysis.quiz,
      statistics,
      items: items.map((item) =>
        withDrift({ ...item, ...described(item, file) }, drift.get(item.item)),
      ),
      superscored: superscore,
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
  return {
    answers,
    takers,
    fit,
    quizzes,
    scales,
    comparison: comparer.finish(),
    notes: file.notes,
  };
}

interface ReadAnswers extends Pick<FileAnalysis, 'answers' | 'takers'> {
  file: ResponseFile;
  /** By the quiz's id in `answers`. */
  sittings: Map<string, { quiz: string; term: string }>;
}

async function readAnswers(
  path: string,
  keyPath: string | undefined,
  superscore: boolean,
): Promise<ReadAnswers> {
  const key = keyPath === undefined ? null : await readKey(keyPath);
  const log = new AnswerLog();
  const takers = new Map<string, Taker>();
  const sittings: ReadAnswers['sittings'] = new Map();
  let rows = 0;
  const file = await readResponses(path, key, (row) => {
    const { student, course, term, item, attempt, correct, choice } = row;
    const quiz = row.quiz || 'all';
    const [taker, sitting] = [qualified(student, course, term), qualified(quiz, term)];
    if (!takers.has(taker)) takers.set(taker, { student, course, term });
    if (!sittings.has(sitting)) sittings.set(sitting, { quiz, term });
    log.add({ student: taker, quiz: sitting, item, attempt, correct, choice });
    rows++;
  });
  const describe = (item: string): { options: string[]; key: string } => ({
    options: [...(file.options.get(item)?.keys() ?? [])].sort(byName),
    key: optionId(key?.keys.get(item) ?? ''),
  });
  const answers = log.finish({ superscore, describe, source: path });
  const repeats = rows - answers.correct.length;
  if (repeats > 0) {
    const rule = superscore ? 'each item’s best attempt counts' : 'only first attempts count';
    file.notes.push(`Left out ${counted(repeats, 'repeated answer')}: ${rule}.`);
  }
  return { answers, file, sittings, takers: answers.studentIds.map((id) => takers.get(id)!) };
}

function described(
  { item, optionIds }: ItemAnalysis,
  { options, labels }: ResponseFile,
): Described {
  return {
    name: `Item ${item}`,
    mark: item,
    stem: '',
    concept: labels.get(item)?.concept ?? '',
    options: optionIds.map((id) => ({ label: options.get(item)!.get(id)!, text: '' })),
    source: null,
  };
}
