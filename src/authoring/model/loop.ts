// Algorithm 1 of Isley et al., "Assessing the Quality of AI-Generated Exams", run concurrently.
import { seededRandom } from '../../domain/random.js';
import { QuestionSet } from '../flaws/repeats.js';
import type { QuizRequest, WritingContext } from '../request.js';
import { AllowanceSpent } from './allowance.js';
import { type DraftOutcome, draftQuestion } from './draft-cycle.js';
import { FAULTS } from './faults.js';
import { type Feedback, lineOf, withKey, withOptions } from './feedback.js';
import type { Model } from './model.js';
import { type Concept, Planner } from './planner.js';
import { briefSection } from './prompt.js';
import { arranged } from './writer.js';

export const GOOD_PER_ITEM = 2;
const MOST_UNUSABLE = 6;
/** The share of drafts taken to be good until this job has shown its own. */
export const USUAL_ACCEPTANCE = 0.7;

const mostAttempts = (count: number): number => 6 * count + 6;

/** What stopped the loop, if it has too few questions. */
export type Limit = 'materials' | 'attempts' | 'allowance';

interface Running {
  concept: Concept;
  outcome: Promise<DraftOutcome>;
}

/**
 * Up to `concurrency` attempts run at once, but their outcomes are taken in the order they began.
 * So each prompt depends only on earlier replies, never on which came first, and a journal can
 * replay the job. With one at a time, each draft sees every earlier decision, as in the paper.
 */
export class Loop {
  readonly attempts: DraftOutcome[] = [];
  limit: Limit = 'materials';
  private readonly running: Running[] = [];
  private readonly planned: Concept[] = [];
  private readonly secondTries: Concept[] = [];
  private readonly planner: Planner;
  private readonly learned: Feedback;
  private readonly known: QuestionSet;
  private readonly kept = new QuestionSet();
  private readonly random;
  private target: number;
  private begun = 0;
  private done = 0;

  constructor(
    private readonly request: QuizRequest,
    private readonly model: Model,
    private readonly onProgress: WritingContext['onProgress'],
  ) {
    const existing = request.existing.map(withKey).map(lineOf);
    const turnedDown = request.rejected.map(withOptions).map(lineOf);
    this.learned = {
      good: [...(request.proven ?? [])],
      bad: [],
      turnedDown,
      covered: [...existing],
    };
    this.planner = new Planner(request, existing, model);
    this.known = new QuestionSet([...request.existing, ...request.rejected]);
    this.random = seededRandom(request.seed);
    this.target = GOOD_PER_ITEM * request.count;
  }

  async run(): Promise<void> {
    try {
      for (;;) {
        await this.beginAttempts();
        const oldest = this.running.shift();
        if (!oldest) break;
        await this.withinAllowance(async () => this.record(await oldest.outcome));
        this.failIfUnusable(MOST_UNUSABLE);
        this.topUp();
      }
      this.failIfUnusable(1);
    } finally {
      // Replies already being paid for still reach the journal.
      await Promise.allSettled(this.running.map(({ outcome }) => outcome));
    }
  }

  private get good(): number {
    return this.attempts.filter(({ good }) => good).length;
  }

  private async beginAttempts(): Promise<void> {
    // Covering half the likely failures saves a slow tail of retries, and seldom buys a spare draft.
    const acceptance = (this.good + 4 * USUAL_ACCEPTANCE) / (this.attempts.length + 4);
    const hoped = (1 + acceptance) / 2;
    while (
      this.limit === 'materials' &&
      this.running.length < this.model.settings.concurrency &&
      this.good + this.running.length * hoped < this.target
    ) {
      if (this.begun >= mostAttempts(this.request.count)) {
        this.limit = 'attempts';
      } else if (this.planned.length === 0 && this.planner.canReadMore) {
        this.report('Choosing concepts from the materials');
        await this.withinAllowance(async () => {
          this.planned.push(...(await this.planner.read(this.target - this.good)));
        });
      } else {
        const concept = this.planned.shift() ?? this.secondTries.shift();
        if (!concept) return;
        this.begin(concept);
      }
    }
  }

  private begin(concept: Concept): void {
    const number = ++this.begun;
    const outcome = draftQuestion(this.model.askerFor(number), {
      concept,
      brief: briefSection(this.request),
      feedback: this.feedback(),
      keyPosition: Math.floor(this.random() * 4),
      known: this.known,
      onStep: (step) => this.report(`${step} draft ${number}`),
    });
    // A failure is met in its turn, in `run`.
    outcome.catch(() => {});
    this.running.push({ concept, outcome });
  }

  private feedback(): Feedback {
    const { good, bad, turnedDown, covered } = this.learned;
    const underWay = this.running.map(({ concept }) => lineOf(concept.name));
    return { good: [...good], bad: [...bad], turnedDown, covered: [...covered, ...underWay] };
  }

  private record(outcome: DraftOutcome): void {
    const question = outcome.draft && arranged(outcome.draft, this.attempts.length % 4);
    const repeats = outcome.approved && question && this.kept.findRepeat(question);
    const attempt: DraftOutcome = repeats
      ? { ...outcome, good: false, approved: null, fault: 'repeat' }
      : outcome;
    const { concept, approved, fault, unusable } = attempt;
    const firstTry = this.attempts.every((earlier) => earlier.concept !== concept);
    if (fault && fault !== 'logistics' && firstTry) this.secondTries.push(concept);
    this.attempts.push(attempt);
    if (question && approved) {
      this.kept.add(question);
      this.learned.good.push(question);
      this.learned.covered.push(lineOf(`${concept.name} (${approved.draft.rightOption})`));
    } else if (question && fault && fault !== 'no-quote' && !unusable) {
      this.learned.bad.push({ ...question, reason: FAULTS[fault].reason });
    }
  }

  /** The final judge has left too few: ask for twice as many more good drafts as are missing. */
  private topUp(): void {
    const missing = this.request.count - this.attempts.filter(({ approved }) => approved).length;
    if (this.good >= this.target && this.running.length === 0 && missing > 0) {
      this.target = this.good + GOOD_PER_ITEM * missing;
    }
  }

  /** A model that mostly cannot answer in form is a fault to fix, not a short quiz. */
  private failIfUnusable(least: number): void {
    const failures = this.attempts.flatMap(({ unusable }) => unusable ?? []);
    const [first] = failures;
    const mostly = failures.length >= least && failures.length > this.attempts.length / 2;
    if (first && mostly && !this.attempts.some(({ approved }) => approved)) throw first;
  }

  private async withinAllowance(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof AllowanceSpent)) throw error;
      this.limit = 'allowance';
    }
  }

  private report(step: string): void {
    const { good, target } = this;
    this.done = Math.max(
      this.done,
      Math.min(this.begun > 0 ? 0.1 + (0.85 * good) / target : 0, 0.95),
    );
    const tally = good > 0 ? ` (${Math.min(good, target)} of ${target} good so far)` : '';
    this.onProgress?.({ message: step + tally, done: this.done });
  }
}
