import type { DraftItem, Question } from '../domain/item.js';
import type { CourseDocument } from '../domain/passage.js';

/** What an instructor asks a writer for. */
export interface QuizRequest {
  courseTitle: string;
  documents: CourseDocument[];
  count: number;
  seed: number;
  /** Empty means all of the material. */
  topics: string[];
  difficulty: 'easier' | 'mixed' | 'hardest';
  /** Empty means the language of the materials. */
  language: string;
  instructions: string;
  /** Already in the quiz, so not to be repeated. */
  existing: Question[];
  /** Turned down by this course's instructors. */
  rejected: Question[];
}

export interface TokenUsage {
  input: number;
  /** The part of `input` that the provider served from its cache. */
  cachedInput: number;
  output: number;
}

export interface WritingProgress {
  /** A sentence for the instructor, such as "Judging question 7". */
  message: string;
  /** From 0 to 1. */
  done: number;
}

export interface WrittenQuiz {
  items: DraftItem[];
  /** Why there are fewer items than asked for, and what would help. */
  shortfall: string | null;
  usage: TokenUsage;
}
