import type { Brief } from '../domain/brief.js';
import type { ChoiceQuestion } from '../domain/choice-question.js';
import type { Draft } from '../domain/item.js';
import type { Objective } from '../domain/objectives.js';
import type { CourseDocument } from '../domain/passage.js';
import type { Question } from '../domain/question.js';

/** A figure cut from a page. The documents call the first “F1”. */
export interface Figure {
  name: string;
  bytes: Uint8Array;
}

/** A brief, with all that a writer needs to meet it. */
export interface QuizRequest extends Brief {
  courseTitle: string;
  documents: CourseDocument[];
  figures?: Figure[];
  seed: number;
  /** All of the course's. */
  objectives: Objective[];
  /** The texts of exams and questions whose style to follow. */
  like: string[];
  /** What the course has or has rejected, oldest first. Neither these nor relatives are written. */
  avoid: (Question & Partial<Pick<Draft, 'source'>>)[];
  /** Already in the quiz. */
  existing: ChoiceQuestion[];
  /** Turned down by this course's instructors, which become the first bad examples. */
  rejected: ChoiceQuestion[];
  /** The course's most discriminating past questions, which become the first good examples. */
  proven: ChoiceQuestion[];
  /** Why a question cannot be set, where the caller knows more than its kind does. */
  faultOf?: (question: Question) => string | null;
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
  items: Draft[];
  /** They passed too, and were not needed. */
  spares: Draft[];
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
  contextTokens: number;
  takesImages: boolean;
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
  /** Given the quiz's questions as they pass, in the order of `WrittenQuiz.items`. */
  onWritten?: (items: Draft[]) => void | Promise<void>;
  journal?: Journal;
  /** Input plus output tokens this run may still buy. Replies from the journal are free. */
  tokenAllowance?: number;
  /** Asked before each paid call, since other jobs may draw on the same budget. */
  isBudgetSpent?: () => Promise<boolean>;
  /** Runs a module's function in another process. A server needs it: a large course takes seconds to read. */
  isolate?: <Work extends (...inputs: never[]) => unknown>(
    module: URL,
    name: string,
  ) => (...inputs: Parameters<Work>) => Promise<Awaited<ReturnType<Work>>>;
}
