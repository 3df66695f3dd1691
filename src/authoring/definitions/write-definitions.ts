// Writes "which term means this?" questions from the materials alone, with no language model.
import type { ChoiceDraft, ChoiceQuestion } from '../../domain/choice-question.js';
import type { CourseDocument } from '../../domain/passage.js';
import { plainText } from '../../materials/words.js';
import { keyOf } from '../flaws/flaw.js';
import { duplicateOptions, QuestionSet } from '../flaws/repeats.js';
import type { QuizRequest } from '../request.js';
import { readCourse, type Course } from './course.js';
import { distractorsFor, type Distractor } from './distractors.js';
import { capitalised } from './grammar.js';
import { itemFrom } from './item.js';
import { LANGUAGES, languagesFor } from './languages.js';
import { undefinedConcept, type Concept } from './lexicon.js';
import { profileOf } from './nearness.js';
import { profileOfCandidate } from './options.js';
import { explainShortfall } from './shortfall.js';
import { wordingOf } from './statements.js';
import { TermQueue } from './term-queue.js';
import { isPlural, isTerm } from './terms.js';

/** The nearer a wrong option is to the key, the harder the question. */
const PREFERENCE_FOR_NEARNESS = {
  easier: (nearness: number) => -1.3 * Math.max(0, nearness - 3),
  mixed: () => 0,
  hardest: (nearness: number) => nearness,
};

/** A question with a wrong option off its topic, or less near than this, waits until better ones are used. */
const TEMPTING = 3;

/** Bounds the time spent on a long list of terms that cannot be told apart. */
const MAX_FAILURES_IN_A_ROW = 100;

const termIn = (option: string): string => plainText(option).replace(/^(?:an?|the) |\.$/gi, '');

function writeFrom(course: Course, request: QuizRequest): ChoiceDraft[] {
  const { count, existing, rejected, difficulty } = request;

  const queue = new TermQueue(course, request);
  const asked = new QuestionSet([...existing, ...rejected]);
  const keys = new Set(
    [...existing, ...rejected].map((question) => wordingOf(termIn(keyOf(question)))),
  );
  const timesOffered = new Map<Concept, number>();
  const preference = (concept: Concept, nearness: number): number =>
    PREFERENCE_FOR_NEARNESS[difficulty](nearness) - 0.4 * (timesOffered.get(concept) ?? 0);
  const items: ChoiceDraft[] = [];
  let failuresInARow = 0;
  while (items.length < count && failuresInARow < MAX_FAILURES_IN_A_ROW) {
    const entry = queue.next();
    if (!entry) break;
    const names = [entry.candidate.concept.wording, ...entry.candidate.concept.aliases];
    if (names.some((name) => keys.has(name))) continue;
    const made = itemFrom(entry.candidate, course, preference);
    failuresInARow = made ? 0 : failuresInARow + 1;
    if (!made || asked.findRepeat(made.item)) continue;
    const weak = made.distractors.filter(
      ({ nearness, offTopic }) => offTopic || nearness < TEMPTING,
    );
    if (weak.length > 0 && queue.postpone(entry, weak.length)) continue;
    items.push(made.item);
    asked.add(made.item);
    queue.markWritten(entry);
    for (const name of names) keys.add(name);
    for (const { concept } of [entry.candidate, ...made.distractors])
      timesOffered.set(concept, (timesOffered.get(concept) ?? 0) + 1);
  }
  return items;
}

/** Each key is the first option; `writeQuiz` spreads them. */
export function writeDefinitionItems(request: QuizRequest): {
  items: ChoiceDraft[];
  shortfall: string | null;
} {
  const [course] = readCourse(request.documents, languagesFor(request.language));
  const items = course ? writeFrom(course, request) : [];
  return {
    items,
    shortfall:
      items.length < request.count ? explainShortfall(request, items.length, course) : null,
  };
}

/** A wrong option that the question does not have yet. Null unless its key is a term with others like it. */
export function otherDistractor(
  question: ChoiceQuestion,
  documents: CourseDocument[],
): Pick<Distractor, 'text' | 'rationale'> | null {
  const name = termIn(keyOf(question));
  if (!isTerm(name, true)) return null;
  const wording = wordingOf(name);
  const course = readCourse(documents, LANGUAGES).find(
    ({ lexicon }) => lexicon.mentions(wording).length > 0,
  );
  if (!course) return null;
  const { lexicon, candidates } = course;
  const concept = lexicon.concepts.get(wording) ?? undefinedConcept(name);
  const defined = candidates.find((candidate) => candidate.concept === concept);
  const key = defined
    ? profileOfCandidate(defined, lexicon)
    : profileOf(
        concept,
        { text: question.stem, genus: undefined, place: lexicon.mentions(wording)[0] },
        lexicon,
      );
  const keyText = lexicon.spelling(concept, isPlural(name));
  for (const { text, rationale } of distractorsFor(
    { key, keyText, clue: question.stem, preference: () => 0 },
    course,
  )) {
    const isNew = question.options.every(
      (option) =>
        wordingOf(termIn(option)) !== wordingOf(text) &&
        !duplicateOptions({ ...question, options: [option, text] }),
    );
    if (isNew) return { text: name === capitalised(name) ? capitalised(text) : text, rationale };
  }
  return null;
}
