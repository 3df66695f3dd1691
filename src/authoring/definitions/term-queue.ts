// The order in which definitions are tried, so that a quiz is spread over its files or topics.
import { crc32 } from 'node:zlib';
import { seededRandom } from '../../domain/random.js';
import { terms } from '../../materials/words.js';
import type { QuizRequest } from '../request.js';
import { detailOf, echoedWords } from './clues.js';
import type { Course } from './course.js';
import { isAskable, type Askable } from './options.js';

interface Entry {
  term: Askable;
  /** Its topic, or its file when no topics were asked for. */
  group: string;
  merit: number;
  postponed?: boolean;
}

/** With fewer telling words than this, a definition is more often true of other terms too. */
const AMPLE_DETAIL = 6;
/** A term that the course uses often is more central, and easier. */
const WEIGHT_OF_FAMILIARITY = { easier: 0.8, mixed: 0.3, hardest: -0.3 };

function placeOf(
  { definition: { statement } }: Askable,
  topics: string[],
): { group: string; fit: number } | null {
  const { path, locator } = statement.source;
  if (topics.length === 0) return { group: path, fit: 0 };
  const scopes = [
    `${statement.text} ${locator}`,
    `${statement.passage.text} ${locator} ${statement.headings.join('')} ${path}`,
  ];
  for (const [distance, scope] of scopes.entries()) {
    const held = new Set(terms(scope));
    const group = topics.find(
      (topic) => terms(topic).filter((term) => held.has(term)).length > terms(topic).length / 2,
    );
    if (group !== undefined) return { group, fit: -2 * distance };
  }
  return null;
}

/** From 0 to 1. It depends on the definition alone, so adding a file does not redraw the others. */
function luckOf(clue: string, seed: number): number {
  return seededRandom(crc32(clue) + Math.imul(seed, 7919))();
}

export class TermQueue {
  private readonly waiting: Entry[];

  constructor({ options, lexicon }: Course, { topics, difficulty, seed }: QuizRequest) {
    this.waiting = options.filter(isAskable).flatMap((term) => {
      const { concept, clue, support, definition } = term;
      const place = placeOf(term, topics);
      if (!place) return [];
      const familiarity = Math.log(Math.min(30, lexicon.mentions(concept.wording).length + 1));
      const merit =
        (definition.emphasised ? 1 : 0) +
        Math.min(1, support) +
        place.fit -
        0.8 * Math.max(0, AMPLE_DETAIL - detailOf(clue)) -
        echoedWords(concept.name, clue).length +
        WEIGHT_OF_FAMILIARITY[difficulty] * familiarity +
        1.5 * luckOf(clue, seed);
      return { term, group: place.group, merit };
    });
  }

  next(): Entry | undefined {
    let best = 0;
    for (const [at, { merit }] of this.waiting.entries())
      if (merit > (this.waiting[best]?.merit ?? 0)) best = at;
    return this.waiting.splice(best, 1)[0];
  }

  /** Lets others go first. False if the entry has already waited once. */
  postpone(entry: Entry, weakOptions: number): boolean {
    if (entry.postponed) return false;
    this.waiting.push({ ...entry, merit: entry.merit - 2 - 2 * weakOptions, postponed: true });
    return true;
  }

  /** Sends the neighbours of a definition that became a question to the back. */
  markWritten({ group, term }: Entry): void {
    const { passage } = term.definition.statement;
    for (const entry of this.waiting) {
      if (entry.group === group) entry.merit -= 2;
      if (entry.term.definition.statement.passage === passage) entry.merit -= 1;
    }
  }
}
