import type { AssistantPrompt, WritingBrief } from '../domain/brief.js';
import type { ChoiceQuestion } from '../domain/choice-question.js';
import type { Item } from '../domain/item.js';
import type { SkippedFile } from '../domain/passage.js';
import { derivedId } from '../plumbing/ids.js';
import type { Actor } from './audit.js';
import {
  defineOwnedModel,
  embedded,
  inCourse,
  optionalText,
  text,
  type InCourse,
} from './model.js';

export type WritingTask =
  | { kind: 'add'; brief: WritingBrief }
  | { kind: 'prompt'; brief: WritingBrief }
  /** `paths` are the files that the prompt held. */
  | { kind: 'reply'; brief: WritingBrief; paths: string[]; reply: string }
  | { kind: 'replace'; itemId: string }
  | { kind: 'distractor'; itemId: string; optionId: string }
  | { kind: 'read-sources' }
  | { kind: 'objectives'; materialIds: string[] }
  | { kind: 'tag'; itemIds: string[] }
  /** Of `examples.existing`. Its `quizId` is the bank's, from `bankJobScope`. */
  | { kind: 'rate'; wordingIds: string[] };

/** One request to a writer, and how it is going. */
export interface WritingJob extends Actor {
  id: string;
  quizId: string;
  task: WritingTask;
  /** Fixed at the start, so that a job taken up after a crash asks the same questions. */
  examples: { proven: ChoiceQuestion[]; existing: ChoiceQuestion[]; rejected: ChoiceQuestion[] };
  state: 'running' | 'done' | 'failed' | 'cancelled';
  /** How often a worker has taken it up. */
  runs: number;
  /** How many questions it has put in the quiz. */
  written: number;
  /** Questions that passed and were not needed, for "Write another". */
  spares: Item[];
  /** What a `prompt` task made, for the instructor's own assistant. */
  prompts: AssistantPrompt[];
  progress: { message: string; done: number };
  /** The cause of a failure, or why there are fewer questions than were asked for. */
  outcome: string | null;
  skipped: SkippedFile[];
  createdAt: Date;
}

export const WritingJobs = defineOwnedModel<WritingJob>(
  'writingJobs',
  {
    courseId: text,
    personId: text,
    id: text,
    quizId: text,
    task: embedded,
    examples: embedded,
    state: text,
    runs: { type: Number, default: 0 },
    written: { type: Number, default: 0 },
    spares: { type: embedded, default: [] },
    prompts: { type: embedded, default: [] },
    progress: embedded,
    outcome: optionalText,
    skipped: [embedded],
    createdAt: Date,
  },
  [
    [{ institutionId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1, quizId: 1, createdAt: -1 }],
    [{ institutionId: 1, personId: 1 }],
    [{ state: 1 }],
    // One at a time for a quiz, so that a double click pays once.
    [
      { institutionId: 1, quizId: 1 },
      { unique: true, partialFilterExpression: { state: 'running' } },
    ],
  ],
);

/** One paid model call. Its reply is kept only until the job ends; its cost is kept for budgets. */
export interface ModelCall extends InCourse {
  jobId: string;
  key: string;
  reply: string | null;
  input: number;
  cachedInput: number;
  output: number;
  at: Date;
}

export const ModelCalls = defineOwnedModel<ModelCall>(
  'modelCalls',
  {
    courseId: text,
    jobId: text,
    key: text,
    reply: optionalText,
    input: Number,
    cachedInput: Number,
    output: Number,
    at: Date,
  },
  [
    [{ institutionId: 1, jobId: 1, key: 1 }],
    [{ institutionId: 1, at: 1, courseId: 1 }],
    [{ institutionId: 1, courseId: 1 }],
  ],
);

/** For work that is the course's: `name` stands in for a quiz, so that it too has one job at a time. */
export const jobScopeNamed =
  (name: string) =>
  (scope: InCourse): InCourse & { id: string } => ({
    ...inCourse(scope),
    id: derivedId(name, scope.courseId),
  });
