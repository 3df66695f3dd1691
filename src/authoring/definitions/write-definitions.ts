// Writes "which term means this?" questions from the materials alone, with no language model.
import type { DraftItem, Question } from '../../domain/item.js';
import type { CourseDocument } from '../../domain/passage.js';
import { seededRandom, shuffled, type Random } from '../../domain/random.js';
import { plainText, terms } from '../../materials/words.js';
import { keyOf } from '../flaws/flaw.js';
import { duplicateOptions, QuestionSet } from '../flaws/repeats.js';
import type { QuizRequest } from '../request.js';
import { readCourse, type Course } from './course.js';
import { profileOfCandidate, type Distractor } from './distractors.js';
import { capitalised } from './grammar.js';
import { itemFrom, OPTION_COUNT } from './item.js';
import type { Concept } from './lexicon.js';
import { profileOf } from './nearness.js';
import { explainShortfall, WRONG_LANGUAGE } from './shortfall.js';
import { wordingOf } from './statements.js';
import type { Candidate } from './strength.js';
import { isPlural, isTerm } from './terms.js';

/** Beyond this a definition is sure enough, and variety matters more. */
const AMPLE_STRENGTH = 6;

/** Which of the topics a definition falls under and how squarely, or its file if there are none. */
function placeOf(
  { definition: { statement } }: Candidate,
  topics: string[],
): { group: string; fit: number } | null {
  const { path, locator } = statement.source;
  if (topics.length === 0) return { group: path, fit: 0 };
  const scopes = [`${statement.text} ${locator}`, `${statement.passage.text} ${locator} ${path}`];
  for (const [distance, scope] of scopes.entries()) {
    const held = new Set(terms(scope));
    const group = topics.find(
      (topic) => terms(topic).filter((term) => held.has(term)).length > terms(topic).length / 2,
    );
    if (group !== undefined) return { group, fit: -2 * distance };
  }
  return null;
}

/** The candidates in the order to try them: the next is always from a file or topic with few items. */
function* inTurn(
  { candidates, lexicon }: Course,
  { topics, difficulty }: QuizRequest,
  random: Random,
): Generator<{ candidate: Candidate; written: () => void }> {
  const lean = { easier: 0.6, mixed: 0.2, hardest: -0.3 }[difficulty];
  const waiting = candidates.flatMap((candidate) => {
    const place = placeOf(candidate, topics);
    const familiarity = Math.log(
      Math.min(30, lexicon.mentions(candidate.concept.wording).length + 1),
    );
    return place
      ? [
          {
            candidate,
            group: place.group,
            merit:
              Math.min(candidate.strength, AMPLE_STRENGTH) +
              place.fit +
              lean * familiarity +
              1.5 * random(),
          },
        ]
      : [];
  });
  while (waiting.length > 0) {
    const best = waiting.reduce((leader, entry) => (entry.merit > leader.merit ? entry : leader));
    waiting.splice(waiting.indexOf(best), 1);
    const written = (): void => {
      for (const entry of waiting) {
        if (entry.group === best.group) entry.merit -= 2;
        if (
          entry.candidate.definition.statement.passage ===
          best.candidate.definition.statement.passage
        )
          entry.merit -= 1;
      }
    };
    yield { candidate: best.candidate, written };
  }
}

function firstOf<T>(values: Iterable<T>, count: number): T[] {
  const first: T[] = [];
  for (const value of values) if (first.push(value) === count) break;
  return first;
}

/** Each position once in every four, continuing from the questions already in the quiz. */
function nextKeyPosition(quiz: Question[], random: Random): number {
  const uses = (position: number): number =>
    quiz.filter(({ answer }) => answer === position).length;
  return shuffled([...Array(OPTION_COUNT).keys()], random).reduce((least, position) =>
    uses(position) < uses(least) ? position : least,
  );
}

export function writeDefinitionItems(request: QuizRequest): {
  items: DraftItem[];
  shortfall: string | null;
} {
  const { count, existing, rejected, language, difficulty } = request;
  if (!/^(?:|en(?:-\w+)?|.*\benglish\b.*)$/i.test(language.trim()))
    return { items: [], shortfall: WRONG_LANGUAGE(language) };
  const course = readCourse(request.documents);
  const random = seededRandom(request.seed);
  const asked = new QuestionSet([...existing, ...rejected]);
  const keys = new Set([...existing, ...rejected].map((question) => wordingOf(keyOf(question))));
  const offered = new Map<Concept, number>();
  const preference = (concept: Concept, nearness: number): number =>
    ({ easier: -1.3 * Math.max(0, nearness - 3), mixed: 0.5 * random(), hardest: 0.5 * nearness })[
      difficulty
    ] -
    0.6 * (offered.get(concept) ?? 0);
  const items: DraftItem[] = [];
  for (const { candidate, written } of inTurn(course, request, random)) {
    if (items.length >= count) break;
    const { concept, clue, definition } = candidate;
    const names = [concept.wording, ...concept.aliases];
    if (names.some((name) => keys.has(name))) continue;
    const keyText = course.lexicon.spelling(concept, isPlural(definition.term));
    const key = profileOfCandidate(candidate, course.lexicon);
    const distractors = firstOf(
      course.pool.choose({ key, keyText, clue, preference }),
      OPTION_COUNT - 1,
    );
    const item = itemFrom(
      candidate,
      keyText,
      shuffled(distractors, random),
      nextKeyPosition([...existing, ...items], random),
    );
    if (!item || asked.findRepeat(item)) continue;
    items.push(item);
    asked.add(item);
    for (const name of names) keys.add(name);
    for (const used of [concept, ...distractors.map((distractor) => distractor.concept)])
      offered.set(used, (offered.get(used) ?? 0) + 1);
    written();
  }
  return {
    items,
    shortfall: items.length < count ? explainShortfall(request, items.length, course) : null,
  };
}

/** A wrong option that the question does not have yet. Null unless its key is a term with others like it. */
export function otherDistractor(
  question: Question,
  documents: CourseDocument[],
): Omit<Distractor, 'concept'> | null {
  const keyText = plainText(keyOf(question)).replace(/^(?:an?|the) |\.$/gi, '');
  if (!isTerm(keyText, true)) return null;
  const { lexicon, pool, candidates } = readCourse(documents);
  const wording = wordingOf(keyText);
  const concept = lexicon.concepts.get(wording) ?? {
    wording,
    name: keyText,
    aliases: new Set(),
    definitions: [],
    marked: [],
  };
  const defined = candidates.find((candidate) => candidate.concept === concept);
  const key = defined
    ? profileOfCandidate(defined, lexicon)
    : profileOf(
        concept,
        { text: question.stem, genus: undefined, place: lexicon.mentions(wording)[0] },
        lexicon,
      );
  const shown = lexicon.spelling(concept, isPlural(keyText));
  for (const { text, rationale } of pool.choose({
    key,
    keyText: shown,
    clue: question.stem,
    preference: () => 0,
  })) {
    const isNew = question.options.every(
      (option) =>
        wordingOf(option) !== wordingOf(text) &&
        !duplicateOptions({ ...question, options: [option, text] }),
    );
    if (isNew)
      return {
        text: /^\p{Lu}/u.test(keyText) && keyText !== shown ? capitalised(text) : text,
        rationale,
      };
  }
  return null;
}
