import type { ChoiceDraft, ChoiceQuestion } from '../domain/choice-question.js';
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
  existing: ChoiceQuestion[];
  /** Turned down by this course's instructors. */
  rejected: ChoiceQuestion[];
  /** The course's most discriminating past questions, which become the first good examples. */
  proven?: ChoiceQuestion[];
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
  items: ChoiceDraft[];
  /** Why there are fewer items than asked for, and what would help. */
  shortfall: string | null;
  usage: TokenUsage;
}

/** How to reach a model. plumbing/model-settings.ts reads and explains each field. */
export interface ModelSettings {
  name: string;
  baseUrl: string;
  apiKey: string | null;
  concurrency: number;
  timeoutSeconds: number;
  outputTokens: number;
  outputTokensField: 'max_completion_tokens' | 'max_tokens';
  reasoningEffort: 'none' | 'minimal' | 'low' | 'medium' | 'high' | 'xhigh' | 'max' | null;
}

/** The replies one job has paid for. Run again with the same request, it pays only for the rest. */
export interface Journal {
  get(key: string): Promise<string | null>;
  /** Called once for each paid call, usable or not, before its reply is acted on. */
  put(key: string, reply: string, usage: TokenUsage): Promise<void>;
}

export interface WritingContext {
  /** Null selects the definition writer. */
  model: ModelSettings | null;
  /** Aborting it rejects the work with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: WritingProgress) => void;
  journal?: Journal;
  /** Input plus output tokens this run may still buy. Replies from the journal are free. */
  tokenAllowance?: number;
  /** Asked before each paid call, since other jobs may draw on the same budget. */
  isBudgetSpent?: () => Promise<boolean>;
}
