// Chooses what to ask about before anything is written, so that drafts can be written at once.
import { z } from 'zod';
import { terms } from '../../materials/words.js';
import type { QuizRequest } from '../request.js';
import { type Excerpt, interleaved, readingOrder } from './excerpts.js';
import { UnusableReply } from './failures.js';
import { coveredSection, type Line } from './feedback.js';
import type { Ask, Model } from './model.js';
import {
  briefSection,
  excerptText,
  MATERIAL_IS_NOT_ORDERS,
  promptOf,
  section,
  type Task,
} from './prompt.js';

const TOKENS_PER_CALL = 3000;
const MOST_ROUNDS = 4;
const LEAST_READ = 4;
const MOST_PER_EXCERPT = 8;

export interface Concept {
  name: string;
  excerpt: Excerpt;
}

export const PLANNING = `You plan a multiple-choice quiz for a university course. You are given numbered excerpts from its files. List the concepts worth a question, the most important of each excerpt first.

A concept is one idea, mechanism, distinction or method that the excerpt explains well enough for a question to be answered from it. Name it in one specific phrase, in the excerpt's language: "why a price ceiling causes a shortage", not "prices".

Leave out:
- how the course is run (dates, marks, rules, staff, software set-up), contents pages, references and credits
- what is only mentioned, or depends on a picture you cannot see
- what you have listed already in other words, and what is in <covered>
- anything outside the topics in <brief>, if it names any

An excerpt may give no concept at all. Never pad the list.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only, with a list of phrases for each excerpt: {"excerpt1": [...], "excerpt2": [...]}`;

/** A field for each excerpt, since small models lose count when they have to give numbers. */
function planTask(excerpts: number): Task<Record<string, string[]>> {
  const fields = Array.from({ length: excerpts }, (_, at) => `excerpt${at + 1}`);
  const reply = z.object(Object.fromEntries(fields.map((field) => [field, z.array(z.string())])));
  return { name: 'plan', instructions: PLANNING, reply };
}

export class Planner {
  private readonly unread: Excerpt[];
  private readonly named = new Set<string>();
  private rounds = 0;
  private calls = 0;

  constructor(
    private readonly request: QuizRequest,
    private readonly existing: Line[],
    private readonly model: Model,
  ) {
    this.unread = readingOrder(request);
  }

  get canReadMore(): boolean {
    return this.unread.length > 0 && this.rounds < MOST_ROUNDS;
  }

  /** Reads on for `wanted` questions. Gives every excerpt's best concept first, then the spares. */
  async read(wanted: number): Promise<Concept[]> {
    this.rounds += 1;
    const excerpts = this.unread.splice(0, Math.max(wanted, LEAST_READ));
    const each = Math.min(MOST_PER_EXCERPT, Math.max(2, Math.ceil((2 * wanted) / excerpts.length)));
    const calls = batchesOf(excerpts).map((batch) => {
      const first = this.model.askerFor(-++this.calls);
      const second = this.model.askerFor(-++this.calls);
      // A short quiz rests on one planning call, so one bad reply must not end it.
      return this.conceptsIn(batch, each, first).catch((error: unknown) => {
        if (!(error instanceof UnusableReply)) throw error;
        return this.conceptsIn(batch, each, second);
      });
    });
    const results = await Promise.allSettled(calls);
    const lists = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
    for (const result of results) {
      if (result.status === 'fulfilled') continue;
      const canGoOn = lists.length > 0 || this.named.size > 0;
      if (!(result.reason instanceof UnusableReply && canGoOn)) throw result.reason;
    }
    return interleaved(lists).filter(({ name }) => this.isNew(name));
  }

  private async conceptsIn(batch: Excerpt[], each: number, ask: Ask): Promise<Concept[][]> {
    const texts = batch.map(excerptText);
    const prompt = promptOf(
      briefSection(this.request),
      coveredSection(this.existing, texts.join('\n')),
      ...texts.map((text, at) => `Excerpt ${at + 1}:\n${section('excerpt', text)}`),
      `List up to ${each} concepts for each excerpt.`,
    );
    const lists = await ask(planTask(batch.length), prompt);
    return batch.map((excerpt, at) =>
      (lists[`excerpt${at + 1}`] ?? [])
        .slice(0, each)
        .map((name) => ({ name: name.trim().slice(0, 200), excerpt })),
    );
  }

  private isNew(name: string): boolean {
    const essence = [...new Set(terms(name))].sort().join(' ');
    if (essence === '' || this.named.has(essence)) return false;
    this.named.add(essence);
    return true;
  }
}

function batchesOf(excerpts: Excerpt[]): Excerpt[][] {
  const batches: Excerpt[][] = [];
  let room = 0;
  for (const excerpt of excerpts) {
    if (excerpt.tokens > room) {
      batches.push([]);
      room = TOKENS_PER_CALL;
    }
    batches.at(-1)?.push(excerpt);
    room -= Math.max(excerpt.tokens, TOKENS_PER_CALL / 8);
  }
  return batches;
}
