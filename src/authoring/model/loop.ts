// Algorithm 1 of Isley et al., "Assessing the Quality of AI-Generated Exams", in batches.
import type { Draft } from '../../domain/item.js';
import { letOthersRun } from '../../domain/turns.js';
import type { QuestionSet } from '../flaws/question-set.js';
import type { QuizRequest, WritingContext } from '../request.js';
import { AllowanceSpent } from './allowance.js';
import { UnusableReply } from './failures.js';
import { type Fault, FAULTS } from './faults.js';
import { inspectorOf, type Inspected } from './inspection.js';
import type { Ask, Model } from './model.js';
import { placesByOutline } from './outline.js';
import { bulleted, promptOf, section } from './prompt.js';
import { rank, type Ranking } from './ranker.js';
import { type Reading, roomForMaterial } from './readings.js';
import { isSound, review } from './review.js';
import { bestOf, type Candidate } from './selection.js';
import { gistOf, shown } from './shown.js';
import {
  asExample,
  type Entry,
  EXAMPLES_OF_EACH,
  LONGEST_EXAMPLE,
  type Order,
  questionsIn,
  write,
} from './writer.js';

/** Enough for those that fail, and for a few spares. */
export const DRAFTS_PER_PLACE = 1.6;
export const DRAFTS_PER_CALL = 3;
const DRAFTS_PER_SHORT_CALL = 2;
/** The first batch is small, so that a question soon shows and the rest have examples. */
const FIRST_CALLS = 3;
/** The share of a reading's places that go by the plan's order. Difficulty decides the rest. */
const CENTRAL_SHARE = 0.8;
const MOST_PLANNED = 40;
const MOST_COMPARED = 20;
const MOST_UNUSABLE_BATCHES = 2;

const mostDrafts = (count: number): number => 4 * count + 8;

/** What stopped the loop, if it has too few questions. */
export type Limit = 'materials' | 'attempts' | 'allowance';

interface Source extends Reading {
  entries: (Entry & { isRevision?: boolean })[];
  drafted: number;
  /** The model has planned all that it finds worth asking. */
  isDry: boolean;
}

interface Call {
  source: Source;
  order: Order;
}

interface Passed extends Candidate {
  source: Source;
}

/**
 * A batch's calls run at once, and their outcomes are taken in the order they began. So each prompt
 * depends only on earlier batches, never on which reply came first, and a journal can replay the job.
 */
export class Loop {
  readonly kept: Passed[] = [];
  readonly spares: Passed[] = [];
  readonly dropped: Fault[] = [];
  private readonly sources: Source[];
  private readonly bad: string[] = [];
  /** The points of drafts that no revision could save, so that no later plan comes back to them. */
  private readonly closed: string[] = [];
  private calls = 0;
  private unusableBatches = 0;

  /** `known` holds what must not be asked again, and gains each question that passes. */
  constructor(
    private readonly request: QuizRequest,
    readings: Reading[],
    private readonly model: Model,
    private readonly known: QuestionSet,
    private readonly context: Pick<WritingContext, 'onProgress' | 'onWritten'>,
  ) {
    this.sources = readings.map((reading) => ({
      ...reading,
      entries: [],
      drafted: 0,
      isDry: false,
    }));
  }

  async run(): Promise<Limit | null> {
    const { count } = this.request;
    try {
      if (this.sources.length > count) await this.chooseReadings();
      while (this.kept.length < count) {
        const calls = this.nextCalls();
        if (calls.length === 0) return 'materials';
        if (Math.max(this.passed.length + this.dropped.length, this.calls) >= mostDrafts(count))
          return 'attempts';
        await this.runBatch(calls);
        await this.keepBest(this.sources.every((one) => one.drafted >= one.places || one.isDry));
      }
      return null;
    } catch (error) {
      if (error instanceof AllowanceSpent) return 'allowance';
      throw error;
    } finally {
      if (!this.model.signal.aborted) await this.keepBest(true);
    }
  }

  private async chooseReadings(): Promise<void> {
    const { request, model, sources } = this;
    const room = roomForMaterial(model.settings.contextTokens);
    const places = await placesByOutline(model.askerFor(0), request, sources, room);
    for (const [at, source] of sources.entries()) source.places = places[at]!;
  }

  private get passed(): Passed[] {
    return [...this.kept, ...this.spares];
  }

  private owedBy(source: Source): number {
    return Math.max(0, source.places - this.kept.filter((one) => one.source === source).length);
  }

  private nextCalls(): Call[] {
    const open = this.sources.filter(({ isDry, entries }) => !isDry || entries.length > 0);
    let missing = this.request.count - this.kept.length;
    // What a dry reading still owes goes to the others, those not yet read first.
    const heirs = open.toSorted((left, right) => left.drafted - right.drafted);
    for (let at = 0; heirs.length > 0; at += 1) {
      if (open.reduce((sum, one) => sum + this.owedBy(one), 0) >= missing) break;
      heirs[at % heirs.length]!.places += 1;
    }
    const calls = heirs.flatMap((source) => {
      const owed = Math.min(missing, this.owedBy(source));
      missing -= owed;
      return ordersFor(source, Math.ceil(DRAFTS_PER_PLACE * owed)).map((order) => ({
        source,
        order,
      }));
    });
    const { concurrency } = this.model.settings;
    return calls.slice(0, this.calls === 0 ? Math.min(FIRST_CALLS, concurrency) : concurrency);
  }

  private async runBatch(calls: Call[]): Promise<void> {
    this.report(this.calls === 0 ? 'Reading the material' : 'Writing drafts');
    const feedback = this.feedback();
    const work = calls.map(({ source, order }) => {
      const ask = this.model.askerFor(++this.calls);
      const request = { ...this.request, documents: source.documents };
      const drafted = this.draft(ask, request, feedback, order);
      const reviewed = drafted.then(async ({ drafts }) => {
        this.report('Judging and solving drafts');
        const judged = await review(ask, request, drafts.filter(isSound));
        return [...judged, ...drafts.filter((draft) => !isSound(draft))];
      });
      return { drafted, reviewed };
    });
    const reviewing = Promise.allSettled(work.map(({ reviewed }) => reviewed));
    const written = await Promise.allSettled(work.map(({ drafted }) => drafted));
    const drafts = written.flatMap((one) => (one.status === 'fulfilled' ? one.value.drafts : []));
    const [ranking, reviews] = await Promise.all([this.rank(drafts), reviewing]);

    const errors: unknown[] = [];
    for (const [at, call] of calls.entries()) {
      const [reply, outcome] = [written[at]!, reviews[at]!];
      if (reply.status === 'fulfilled') advance(call, reply.value.plan);
      if (outcome.status === 'rejected') errors.push(outcome.reason);
      else for (const draft of outcome.value) this.record(draft, call, ranking);
    }
    this.model.signal.throwIfAborted();
    // An unusable reply costs its drafts. A model that gives nothing else is a fault to fix.
    this.unusableBatches = errors.length === calls.length ? this.unusableBatches + 1 : 0;
    for (const error of errors) if (!(error instanceof UnusableReply)) throw error;
    if (this.unusableBatches >= MOST_UNUSABLE_BATCHES) throw errors[0];
    this.dropped.push(...errors.map(() => 'unusable-reply' as const));
  }

  private async draft(
    ask: Ask,
    request: QuizRequest,
    feedback: string,
    order: Order,
  ): Promise<{ plan: Entry[]; drafts: Inspected[] }> {
    await letOthersRun();
    const reply = await write(ask, request, feedback, order);
    const written = reply.drafts.filter((draft) => draft !== null);
    if (written.length === 0 && reply.drafts.length > 0) throw new UnusableReply('malformed');
    const author = { kind: 'model', model: this.model.settings.name } as const;
    const taken = written.slice(0, MOST_PLANNED);
    const inspect = inspectorOf(taken, request, author);
    const drafts: Inspected[] = [];
    for (const one of taken) {
      await letOthersRun();
      const draft = inspect(one);
      if (draft.question && this.known.findRelative(draft.question)) draft.findings.unshift(REPEAT);
      drafts.push(draft);
    }
    return { plan: reply.plan, drafts };
  }

  /** Beside those that passed before, so that all stand on one scale. They can do without it. */
  private async rank(drafts: Inspected[]): Promise<Ranking> {
    const fresh = drafts.filter(isSound).map(({ question }) => question);
    const earlier = this.passed.slice(-MOST_COMPARED).map(({ question }) => question);
    const none = { difficulties: new Map(), clashes: [] };
    if (fresh.length === 0) return none;
    const ask = this.model.askerFor(this.calls);
    return rank(ask, this.request.courseTitle, [...earlier, ...fresh]).catch(() => none);
  }

  private record(draft: Inspected, { source, order }: Call, ranking: Ranking): void {
    const { question, written } = draft;
    source.drafted += 1;
    const clashes = (one: Draft): boolean =>
      ranking.clashes.some(
        (pair) => pair.includes(one) && this.passed.some((other) => pair.includes(other.question)),
      );
    const isRepeat = question && (this.known.findRelative(question) || clashes(question));
    const findings = isRepeat ? [REPEAT] : draft.findings;
    const [first] = findings;
    if (!first) {
      const difficulty = ranking.difficulties.get(question!) ?? null;
      question!.tags.judgedDifficulty = difficulty && Math.round(difficulty);
      this.known.add(question!);
      const isCentral = source.drafted <= CENTRAL_SHARE * source.places;
      this.spares.push({ question: question!, difficulty, isCentral, source });
      return;
    }
    this.dropped.push(first.fault);
    if (first.fault === 'unusable-reply') return;
    const asked = question ? shown(question) : written.question;
    const notes = findings.map(({ note }) => note).join(' ');
    const reason = `Dropped because ${FAULTS[first.fault].reason}. ${notes.slice(0, LONGEST_EXAMPLE)}`;
    this.bad.push(`${gistOf(asked, LONGEST_EXAMPLE)} ${reason}`.trim());
    const wasRevision = 'entries' in order && order.entries.some((one) => 'isRevision' in one);
    if (!wasRevision && findings.every(({ fault }) => FAULTS[fault].repairable)) {
      const task = `Mend this draft, keeping what is sound: ${JSON.stringify(written)}\nIts reviewers saw:\n${asked}\nThey found: ${notes}`;
      source.entries.unshift({ task, questions: 1, isRevision: true });
    } else this.closed.push(written.concept);
  }

  /** The first good and bad drafts, as in the paper, and a line on the other questions so far. */
  private feedback(): string {
    const passed = this.passed.map(({ question }) => question);
    const proven = this.request.proven.map(asExample);
    const own = passed.slice(0, Math.max(2, EXAMPLES_OF_EACH - proven.length));
    const good = [...proven, ...own.map((one) => gistOf(shown(one), LONGEST_EXAMPLE))];
    const others = passed.slice(own.length).map(({ tags, stem }) => tags.concept || gistOf(stem));
    return promptOf(
      section('kept', bulleted(good)),
      section('dropped', bulleted(this.bad.slice(0, EXAMPLES_OF_EACH))),
      section(
        'covered',
        bulleted([...this.closed, ...others].filter(Boolean).slice(-2 * MOST_PLANNED)),
      ),
    );
  }

  /** A reading's places wait for its own questions until every reading has had its turn. */
  private async keepBest(fromAnywhere: boolean): Promise<void> {
    const before = this.kept.length;
    while (this.kept.length < this.request.count) {
      const owed = this.spares.filter(({ source }) => this.owedBy(source) > 0);
      const pool = owed.length === 0 && fromAnywhere ? this.spares : owed;
      const kept = this.kept.map(({ question }) => question);
      const best = bestOf(pool, kept, this.request);
      if (!best) break;
      this.kept.push(...this.spares.splice(this.spares.indexOf(best), 1));
    }
    const added = this.kept.slice(before).map(({ question }) => question);
    if (added.length > 0) await this.context.onWritten?.(added);
  }

  private report(step: string): void {
    const [ready, { count }] = [this.kept.length, this.request];
    const message = ready > 0 ? `${step} (${ready} of ${count} ready)` : step;
    this.context.onProgress?.({ message, done: 0.1 + (0.85 * ready) / count });
  }
}

const REPEAT = { fault: 'repeat', note: '' } as const;

function ordersFor({ entries }: Source, wanted: number): Order[] {
  if (wanted === 0) return [];
  if (entries.length === 0) {
    const plan = Math.min(MOST_PLANNED, wanted + 1);
    return [{ plan, write: Math.min(wanted, DRAFTS_PER_CALL) }];
  }
  const lists: Entry[][] = [];
  // A short batch is split further, since the quiz waits for its longest reply.
  const most = wanted > 2 * DRAFTS_PER_SHORT_CALL ? DRAFTS_PER_CALL : DRAFTS_PER_SHORT_CALL;
  for (const entry of entries) {
    if (questionsIn(lists.flat()) >= wanted) break;
    const roomy = lists.find((list) => questionsIn([...list, entry]) <= most);
    if (roomy) roomy.push(entry);
    else lists.push([entry]);
  }
  return lists.map((list) => ({ entries: list }));
}

/** Strikes off what a call has written, or takes up the plan that it made. */
function advance({ source, order }: Call, plan: Entry[]): void {
  if ('entries' in order) {
    source.entries = source.entries.filter((entry) => !order.entries.includes(entry));
  } else {
    source.entries = plan.slice(order.write, order.plan);
    source.isDry = questionsIn(plan) < 0.75 * order.plan;
  }
}
