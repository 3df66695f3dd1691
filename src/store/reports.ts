import type { Interval } from './calibrations.js';
import {
  defineOwnedModel,
  embedded,
  optionalText,
  text,
  type InCourse,
  type Owned,
} from './model.js';

const optionalNumber = { type: Number, default: null };

/** Where a row of the institution's tables comes from, as named when it was calibrated. */
interface OfQuiz extends InCourse {
  quizId: string;
  courseTitle: string;
  quizTitle: string;
}

const ofQuiz = { courseId: text, quizId: text, courseTitle: String, quizTitle: String };

interface DatedAdvice {
  key: string;
  message: string;
  since: Date;
}

/** A quiz's latest analysis. Its JSON fields hold types of reports/, and are never queried. */
export interface StoredQuizReport extends OfQuiz {
  /** Answers and regrades after this are not in it. */
  readAt: Date;
  publishedAt: Date;
  students: number;
  questions: number;
  reliability: { value: number; low: number; high: number } | null;
  /** How many questions have a fault that may change grades. */
  faults: number;
  converged: boolean;
  /** What the next run is compared with, and the last difference that a run made. */
  outline: {
    students: number;
    reliability: number | null;
    advice: DatedAdvice[];
  };
  change?: { at: Date; summary: string };
  reportJson: string;
  /** What the institution's summary reads of it, and its items' thinned draws in base 64. */
  poolingJson: string;
  draws: string;
  /** The summary writes these back. */
  driftJson: string | null;
  driftAdvice?: DatedAdvice[];
  linkedCourses: number | null;
}

export const QuizReports = defineOwnedModel<StoredQuizReport>(
  'quizReports',
  {
    ...ofQuiz,
    readAt: Date,
    publishedAt: Date,
    students: Number,
    questions: Number,
    reliability: { type: embedded, default: null },
    faults: Number,
    converged: Boolean,
    outline: embedded,
    change: embedded,
    reportJson: text,
    poolingJson: text,
    draws: String,
    driftJson: optionalText,
    driftAdvice: embedded,
    linkedCourses: optionalNumber,
  },
  [
    [{ institutionId: 1, courseId: 1, quizId: 1 }, { unique: true }],
    [{ institutionId: 1, faults: -1, students: -1, quizId: 1 }],
    [{ institutionId: 1, 'reliability.value': 1, quizId: 1 }],
    [{ institutionId: 1, publishedAt: -1, quizId: 1 }],
  ],
);

/** One question of one quiz, as a row of the institution's table. */
export interface StoredItemReport extends OfQuiz {
  /** Of this row: the same wording has another in each quiz that uses it. */
  id: string;
  wordingId: string;
  name: string;
  stem: string;
  concept: string;
  generated: boolean;
  n: number;
  p: number;
  a: Interval | null;
  b: Interval | null;
  flags: string[];
  /** The rank of its worst flag. The most urgent is highest, and no flag is 0. */
  urgency: number;
}

export const SEARCHED_FIELDS = ['courseTitle', 'quizTitle', 'stem', 'concept'] as const;

/** `words` are those of the searched fields, and only an index reads them. */
export const ItemReports = defineOwnedModel<StoredItemReport & { words?: string[] }>(
  'itemReports',
  {
    ...ofQuiz,
    id: text,
    wordingId: text,
    name: text,
    stem: String,
    concept: String,
    generated: Boolean,
    n: Number,
    p: Number,
    a: { type: embedded, default: null },
    b: { type: embedded, default: null },
    flags: embedded,
    urgency: Number,
    words: { type: [String], select: false },
  },
  [
    [{ institutionId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1, quizId: 1 }],
    [{ institutionId: 1, wordingId: 1 }],
    [{ institutionId: 1, words: 1 }],
    [{ institutionId: 1, urgency: -1, n: -1, id: 1 }],
    [{ institutionId: 1, flags: 1, urgency: -1, n: -1, id: 1 }],
    [{ institutionId: 1, 'a.median': 1, id: 1 }],
    [{ institutionId: 1, 'b.median': 1, id: 1 }],
  ],
);

/** Each wording's statistics from its largest sitting in the institution. */
export async function largestSittings(
  institutionId: string,
  items: { wordingId: string }[],
): Promise<Map<string, StoredItemReport>> {
  const wordingId = { $in: items.map((item) => item.wordingId) };
  const rows = await ItemReports.find({ institutionId, wordingId }).sort('n').lean();
  return new Map(rows.map((row) => [row.wordingId, row]));
}

export interface StoredSummary extends Owned {
  computedAt: Date;
  summaryJson: string;
}

export const InstitutionSummaries = defineOwnedModel<StoredSummary>(
  'institutionSummaries',
  { computedAt: Date, summaryJson: text },
  [[{ institutionId: 1 }, { unique: true }]],
);
