import { groupBy } from '../../domain/grouping.js';
import type { Item } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import { stemInList } from '../../domain/question.js';
import { mapInTurns } from '../../domain/turns.js';
import { optionLetter } from '../../domain/wording.js';
import { derivedId } from '../../plumbing/ids.js';
import { sum } from '../../psychometrics/arithmetic.js';
import type { ItemAnalysis, QuizAnalysis } from '../../reports/analyse.js';
import { changeBetween, outlineOf, type Outline } from '../../reports/change.js';
import { contributionOf } from '../../reports/comparison.js';
import { hasFault, urgencyOf } from '../../reports/flags.js';
import { difficultiesIn } from '../../reports/terms.js';
import { writeAll } from '../../store/bulk.js';
import { loadCourse } from '../../store/courses.js';
import { withDetails } from '../../store/item-details.js';
import { storeParameters } from '../../store/item-parameters.js';
import { reopenIfNewlyFlagged } from '../../store/item-reviews.js';
import { versionsIn } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import {
  ItemReports,
  SEARCHED_FIELDS,
  QuizReports,
  type StoredItemReport,
  type StoredQuizReport,
} from '../../store/reports.js';
import { indexWords } from '../../store/search.js';
import { packDraws, type CourseItem, type CourseQuizReport, type Pooling } from './stored.js';

/** With fewer, a row of the admin's table would be as good as one student's marks. */
const FEWEST_FOR_ADMINS = 5;

interface Run {
  superscored: boolean;
  readAt: Date;
}

/** Replaces a course's reports, adding what their pages need to know of each question. */
export async function storeReports(
  scope: InCourse,
  analyses: QuizAnalysis[],
  run: Run,
): Promise<void> {
  const filter = inCourse(scope);
  const wordingIds = analyses.flatMap(({ items }) => items.map(({ item }) => item));
  const [course, earlier, quizzes, versions] = await Promise.all([
    loadCourse(scope),
    QuizReports.find(filter, 'quizId outline').lean(),
    Quizzes.find(filter, 'id title entries isPretest publishedAt createdAt').lean(),
    versionsIn(scope, wordingIds).then(withDetails),
  ]);
  const made = await mapInTurns(analyses, (analysis) => {
    const quiz = quizzes.find(({ id }) => id === analysis.quiz);
    const names = quiz && {
      ...filter,
      quizId: quiz.id,
      courseTitle: course.title,
      quizTitle: quiz.title,
    };
    const before = earlier.find(({ quizId }) => quizId === analysis.quiz)?.outline;
    return names ? recordsOf(analysis, quiz, versions, { ...run, names, before }) : [];
  });

  const records = made.flat();
  const rows = records.flatMap((record) => record.rows);
  const quizIds = records.map(({ report }) => report.quizId);
  await Promise.all([
    QuizReports.deleteMany({ ...filter, quizId: { $nin: quizIds } }),
    ItemReports.deleteMany({ ...filter, id: { $nin: rows.map(({ id }) => id) } }),
    reopenIfNewlyFlagged(scope.institutionId, rows),
    storeParameters(scope, parametersIn(analyses.flatMap(({ items }) => items))),
    // Through the driver: casting 20,000 rows a night would cost more than analysing them.
    writeAll(
      QuizReports.collection,
      records.map(({ report }) => ({
        updateOne: {
          filter: { ...filter, quizId: report.quizId },
          update: { $set: report },
          upsert: true,
        },
      })),
    ),
    writeAll(
      ItemReports.collection,
      rows.map((row) => ({
        replaceOne: {
          filter: { institutionId: row.institutionId, id: row.id },
          replacement: { ...row, words: indexWords(SEARCHED_FIELDS.map((field) => row[field])) },
          upsert: true,
        },
      })),
    ),
  ]);
}

/** A wording has one estimate in a course, however many of its quizzes use it. */
function parametersIn(items: ItemAnalysis[]): Parameters<typeof storeParameters>[1] {
  const counted = items.filter(({ n }) => n >= FEWEST_FOR_ADMINS);
  return [...groupBy(counted, ({ item }) => item)].flatMap(([wordingId, uses]) => {
    const { a, b, steps } = uses[0];
    return a && b ? { wordingId, n: sum(uses.map(({ n }) => n)), a, b, steps } : [];
  });
}

interface Records {
  report: Omit<StoredQuizReport, 'driftJson' | 'linkedCourses'>;
  rows: StoredItemReport[];
}

type Names = InCourse & Pick<StoredQuizReport, 'quizId' | 'courseTitle' | 'quizTitle'>;

function recordsOf(
  { draws, ...analysis }: QuizAnalysis,
  quiz: StoredQuiz,
  versions: Item[],
  { superscored, readAt, names, before }: Run & { names: Names; before: Outline | undefined },
): Records {
  const { items: analysed, ...statistics } = analysis;
  const items = analysed
    .map((item) => described(item, quiz, versions))
    .sort((one, other) => one.place - other.place);
  const generated = new Set(items.filter((item) => item.generated).map(({ item }) => item));
  const pooling: Pooling = {
    wordingIds: analysed.map(({ item }) => item),
    // As in the paper, a pre-test sets the scale and belongs to neither group.
    contribution:
      quiz.isPretest || statistics.students < FEWEST_FOR_ADMINS
        ? null
        : contributionOf(analysis, (item) => (generated.has(item) ? 'generated' : 'human-written')),
    difficulties: difficultiesIn(analysis),
  };
  const at = new Date();
  const outline = outlineOf({ statistics, items, superscored }, before, at);
  const summary = changeBetween(before, outline);
  const report = {
    ...names,
    outline,
    ...(summary && { change: { summary, at } }),
    readAt,
    publishedAt: quiz.publishedAt ?? quiz.createdAt,
    students: statistics.students,
    questions: items.length,
    reliability: statistics.reliability,
    faults: items.filter(hasFault).length,
    converged: statistics.diagnostics.converged,
    reportJson: JSON.stringify({ statistics, items, superscored } satisfies CourseQuizReport),
    poolingJson: JSON.stringify(pooling),
    draws: packDraws(draws),
  };
  const rows = items
    .filter(({ n }) => n >= FEWEST_FOR_ADMINS)
    .map(({ item: wordingId, name, stem, concept, generated, n, p, a, b, findings }) => {
      const flags = findings.map(({ kind }) => kind);
      const id = derivedId('item report', quiz.id, wordingId);
      return {
        ...names,
        id,
        wordingId,
        name,
        stem,
        concept,
        generated,
        n,
        p,
        a,
        b,
        flags,
        urgency: urgencyOf(flags),
      };
    });
  return { report, rows };
}

function described(
  item: ItemAnalysis,
  { entries }: StoredQuiz,
  versions: Item[],
): CourseItem & { place: number } {
  const ofWording = versions.filter(({ wordingId }) => wordingId === item.item);
  const current = ofWording.find((one) =>
    entries.some(({ itemId, version }) => itemId === one.itemId && version === one.version),
  );
  const version = current ?? ofWording.at(-1)!;
  const { itemId, tags, source, author } = version;
  const options = kindOf(version).choices?.(version.body, version.key).options ?? [];
  const number = entries.findIndex((entry) => entry.itemId === itemId) + 1;
  const earlier = current ? '' : ' (before an edit)';
  return {
    ...item,
    itemId,
    generated: author.kind !== 'person',
    place: number === 0 ? entries.length + 1 : number - (current ? 0 : 0.5),
    name: number === 0 ? 'A removed question' : `Question ${number}${earlier}`,
    mark: number === 0 ? '–' : `${number}${current ? '' : '*'}`,
    stem: stemInList(version),
    concept: tags.concept,
    options: item.optionIds.map((id) => {
      const position = options.findIndex((option) => option.id === id);
      return { label: optionLetter(position), text: options[position]!.text };
    }),
    source: source && { path: source.path, locator: source.locator },
  };
}
