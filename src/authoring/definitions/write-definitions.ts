// Writes "which term means this?" questions from the materials alone, with no language model.
import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { NO_TAGS, type Draft } from '../../domain/item.js';
import type { KindName } from '../../domain/kinds/index.js';
import type { CourseDocument } from '../../domain/passage.js';
import { plainText } from '../../materials/words.js';
import { keyOf } from '../flaws/flaw.js';
import { answersOf } from '../flaws/likeness.js';
import { QuestionSet } from '../flaws/question-set.js';
import { duplicateOptions } from '../flaws/repeats.js';
import type { QuizRequest } from '../request.js';
import { notChecked } from '../second-opinion.js';
import { readCourse, type Course } from './course.js';
import { distractorsFor, type Distractor } from './distractors.js';
import { capitalised } from './grammar.js';
import { MAKERS, type Made, type Making } from './item.js';
import { LANGUAGES, languagesFor } from './languages.js';
import { undefinedConcept, type Concept } from './lexicon.js';
import { traitsOf } from './nearness.js';
import { termOf, type Option } from './options.js';
import { explainShortfall } from './shortfall.js';
import { wordingOf } from './statements.js';
import { TermQueue } from './term-queue.js';
import { isPlural, isTerm } from './terms.js';

type Kind = keyof typeof MAKERS;
const KINDS = Object.keys(MAKERS) as Kind[];
export const DEFINITION_KINDS: KindName[] = KINDS;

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

const NEEDS_A_MODEL =
  'No questions could be written. Without a model, only single-choice, matching and short-text questions can be.';

const termIn = (option: string): string => plainText(option).replace(/^(?:an?|the) |\.$/gi, '');

function draftOf({ question, asked }: Made, { lexicon }: Course): Draft {
  return {
    ...question,
    source: asked[0]!.definition.statement.source,
    author: { kind: 'definitions' },
    tags: { ...NO_TAGS, concept: termOf(asked[0]!, lexicon), level: 'recall' },
    checks: [notChecked('a search would only find the sentence that the question was made from.')],
  };
}

/** Also gives how many terms it passed over because the course has asked for them. */
function writeFrom(course: Course, request: QuizRequest): { items: Draft[]; used: number } {
  const { count, difficulty } = request;
  const earlier = [...request.avoid, ...request.existing, ...request.rejected];
  const [known, own] = [new QuestionSet(earlier), new QuestionSet()];
  const keys = new Set(earlier.flatMap(answersOf).map((answer) => wordingOf(termIn(answer))));
  const namesOf = ({ concept }: Option): string[] => [concept.wording, ...concept.aliases];
  const earlierKeys = new Set(keys);
  const timesOffered = new Map<Concept, number>();
  const making: Making = {
    course,
    preference: (concept, nearness) =>
      PREFERENCE_FOR_NEARNESS[difficulty](nearness) - 0.4 * (timesOffered.get(concept) ?? 0),
    isUsed: (option) => namesOf(option).some((name) => keys.has(name)),
  };
  const kinds = KINDS.filter((kind) => request.kinds.includes(kind));
  const queue = new TermQueue(course, request);
  const items: Draft[] = [];
  const written = (kind: Kind): number => items.filter((item) => item.kind === kind).length;
  let [used, failuresInARow] = [0, 0];
  while (items.length < count && failuresInARow < MAX_FAILURES_IN_A_ROW) {
    const entry = queue.next();
    if (!entry) break;
    if (namesOf(entry.term).some((name) => earlierKeys.has(name))) used += 1;
    if (making.isUsed(entry.term)) continue;
    let made: Made | null = null;
    for (const kind of kinds.toSorted((left, right) => written(left) - written(right)))
      made ??= MAKERS[kind](entry.term, making);
    failuresInARow = made ? 0 : failuresInARow + 1;
    if (!made) continue;
    const draft = draftOf(made, course);
    if (known.findRelative(draft)) {
      used += 1;
      continue;
    }
    if (own.findRepeat(draft)) continue;
    const weak = made.offered.filter(({ nearness, offTopic }) => offTopic || nearness < TEMPTING);
    if (weak.length > 0 && queue.postpone(entry, weak.length)) continue;
    items.push(draft);
    own.add(draft);
    queue.markWritten(entry);
    for (const name of made.asked.flatMap(namesOf)) keys.add(name);
    for (const { concept } of [...made.asked, ...made.offered.map(({ option }) => option)])
      timesOffered.set(concept, (timesOffered.get(concept) ?? 0) + 1);
  }
  return { items, used };
}

/** Each single choice has its key first; `writeQuiz` spreads them. */
export function writeDefinitionItems(request: QuizRequest): {
  items: Draft[];
  shortfall: string | null;
} {
  if (!KINDS.some((kind) => request.kinds.includes(kind)))
    return { items: [], shortfall: NEEDS_A_MODEL };
  const [course] = readCourse(request.documents, languagesFor(request.language));
  const { items, used } = course ? writeFrom(course, request) : { items: [], used: 0 };
  const isShort = items.length < request.count;
  return {
    items,
    shortfall: isShort ? explainShortfall(request, items.length, used, course) : null,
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
  const { lexicon, options } = course;
  const concept = lexicon.concepts.get(wording) ?? undefinedConcept(name);
  const described = { text: question.stem, genus: undefined, place: lexicon.mentions(wording)[0] };
  const key =
    options.find((option) => option.concept === concept)?.profile ??
    traitsOf(concept, described, lexicon);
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
