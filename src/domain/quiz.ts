import { groupBy } from './grouping.js';
import type { VersionRef } from './item.js';
import type { Key } from './kinds/index.js';

/** When students may see a part of their result. `after-close` waits for every extension. */
export const RELEASES = ['on-submit', 'after-close', 'withheld'] as const;
export type Release = (typeof RELEASES)[number];

export const COUNTED_ATTEMPTS = ['highest', 'latest', 'first', 'average'] as const;
export type CountedAttempt = (typeof COUNTED_ATTEMPTS)[number];

export interface QuizSettings {
  points: number;
  opensAt: Date | null;
  closesAt: Date | null;
  minutes: number | null;
  attempts: number;
  countedAttempt: CountedAttempt;
  shuffleQuestions: boolean;
  shuffleOptions: boolean;
  /** Markdown, shown before an attempt and during it. */
  instructions: string;
  /** What a student types to start an attempt. No page of theirs may hold it. */
  accessCode: string | null;
  /** Null puts them all on one page. */
  questionsPerPage: number | null;
  release: { score: Release; questions: Release; key: Release; explanations: Release };
}

export const LONGEST_ACCESS_CODE = 50;

export const DEFAULT_SETTINGS: QuizSettings = {
  points: 10,
  opensAt: null,
  closesAt: null,
  minutes: null,
  attempts: 1,
  countedAttempt: 'highest',
  shuffleQuestions: false,
  shuffleOptions: true,
  instructions: '',
  accessCode: null,
  questionsPerPage: 10,
  release: {
    score: 'on-submit',
    questions: 'after-close',
    key: 'after-close',
    explanations: 'after-close',
  },
};

/** Students are shown only approved entries. */
export interface QuizEntry extends VersionRef {
  approved: boolean;
  sectionId: string;
  /** Its weight beside the quiz's other questions. */
  points: number;
}

/** A part of a quiz, whose questions are the entries that name it. */
export interface Section {
  id: string;
  title: string;
  /** Each attempt gets this many of its approved questions, at random; null means all. */
  draw: number | null;
}

export const FIRST_SECTION: Section = { id: 'first', title: '', draw: null };

export type RegradeRule = { kind: 'rekey'; key: Key } | { kind: 'credit' } | { kind: 'drop' };

/** A correction to one question in one quiz. Attempts themselves never change. */
export interface Regrade {
  id: string;
  /** The wordings of the question that it reaches. */
  wordingIds: string[];
  rule: RegradeRule;
  neverLower: boolean;
  by: string;
  at: Date;
  undoneAt: Date | null;
}

/** What one student is granted on one quiz beyond its settings. */
export interface Accommodation {
  personId: string;
  closesAt: Date | null;
  extraAttempts: number;
  /** The extension last taken over from the LMS, so that each is taken over once. */
  fromLms?: Date | null;
}

export interface Quiz {
  id: string;
  title: string;
  sections: Section[];
  /** In order, and so section by section. */
  entries: QuizEntry[];
  settings: QuizSettings;
  /** Oldest first. */
  regrades: Regrade[];
  allowances: Accommodation[];
  /** Its questions are shared by many courses, so its keys are never released. */
  isPretest: boolean;
  /** When it was first sent to the LMS. */
  publishedAt: Date | null;
  createdAt: Date;
}

export function approvedEntries({ entries }: Pick<Quiz, 'entries'>): QuizEntry[] {
  return entries.filter((entry) => entry.approved);
}

export function questionsPerAttempt(quiz: Pick<Quiz, 'entries' | 'sections'>): number {
  const approved = groupBy(approvedEntries(quiz), ({ sectionId }) => sectionId);
  return quiz.sections.reduce(
    (count, { id, draw }) => count + Math.min(approved.get(id)?.length ?? 0, draw ?? Infinity),
    0,
  );
}
