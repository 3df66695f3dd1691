// From written drafts to checked questions, with no model.
import { asChoice } from '../../domain/choice-question.js';
import { imageReference, replaceImages, type ShownImage } from '../../domain/images.js';
import { LONGEST_CONCEPT, type Author, type Draft } from '../../domain/item.js';
import type { Citation, CourseDocument } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { faultOf, partsOf, questionTexts, type Question } from '../../domain/question.js';
import { findQuote } from '../../materials/search.js';
import { sentences, terms, words } from '../../materials/words.js';
import { flawsOf, type Flaw } from '../flaws/find-flaws.js';
import type { Figure, QuizRequest } from '../request.js';
import { buildQuestion } from './build.js';
import type { WrittenDraft } from './draft.js';
import type { Fault, Finding } from './faults.js';
import { objectivesInPlay } from './prompt.js';
import { askedIn } from './shown.js';

const SHORTEST_QUOTE_BYTES = 20;
const SHORTEST_COPY = 40;
const LONGEST_TEXT = 4000;
/** A paraphrase is cited as the sentence that it shares this much of its words with. */
const LEAST_LIKENESS = 0.6;
const COPIED_RUN = 5;

/** Flaws that rule a question out. Any other is a matter of degree, for the judge to weigh. */
const BARRED: Record<string, Fault> = {
  'course-logistics': 'logistics',
  'outside-reference': 'outside-resource',
  'all-of-the-above': 'weak-options',
  'none-of-the-above': 'weak-options',
  'options-refer-to-each-other': 'weak-options',
  'duplicate-options': 'weak-options',
  'longest-option-is-key': 'cue',
  'convergent-key': 'cue',
  'missing-alt-text': 'unclear',
};

const CODE = /```[^]*?```|`[^`\n]*`/g;
const LINK_OR_IMAGE = /!\[[^\]\n]*\][([]|\]\(\s*<?(?:https?:|\/\/)|<https?:/i;
const FIGURE = /!\[([^\]]*)\]\(F(\d+)\)/g;
const NAMES_THE_MATERIAL =
  /\b(?:according to|(?:described|stated|mentioned|discussed|presented|defined) in) the (?:text|passage|excerpt|lecture|slides?|notes|materials?)\b/i;
const NAMES_A_POSITION = /\b(?:[Oo]ption|[Cc]hoice) \(?[A-D1-4]\b/;

export interface Inspected {
  written: WrittenDraft;
  /** Null if it makes no question that can be set. Its checks are the flaws that it has. */
  question: Draft | null;
  /** The same, as a blind solver is to see it. */
  unaided: Question | null;
  /** Any of these rules it out. */
  findings: Finding[];
}

/** Where a quote stands; one that spans passages is cited by its longest part. */
function cite(documents: CourseDocument[], quote: string): Citation | null {
  const parts = quote.split(/\[?(?:\.{3}|…)\]?/).flatMap(sentences);
  parts.sort((left, right) => right.length - left.length);
  for (const part of [quote, ...parts]) {
    const found = Buffer.byteLength(part) >= SHORTEST_QUOTE_BYTES && findQuote(documents, part);
    if (found) return found;
  }
  const wanted = new Set(terms(quote));
  let best = { likeness: LEAST_LIKENESS, sentence: '' };
  for (const { text } of documents.flatMap(({ passages }) => passages)) {
    for (const sentence of sentences(text)) {
      const own = new Set(terms(sentence));
      const shared = [...own].filter((term) => wanted.has(term)).length;
      const likeness = shared / Math.max(own.size, wanted.size);
      if (likeness > best.likeness) best = { likeness, sentence };
    }
  }
  return findQuote(documents, best.sentence);
}

/** Runs of words, in which any number counts as the same. */
function runsIn(text: string): string[] {
  const all = words(text).map((word) => word.replace(/^[\d.]+$/, '0'));
  return all.slice(COPIED_RUN - 1).map((_, at) => all.slice(at, at + COPIED_RUN).join(' '));
}

function withFigures(draft: WrittenDraft, figures: Figure[] = []): WrittenDraft {
  const placed = (text: string): string =>
    text.replace(FIGURE, (whole, alt: string, number: string) => {
      const name = figures[Number(number) - 1]?.name;
      return name ? imageReference({ name, alt }) : whole;
    });
  return { ...draft, scenario: placed(draft.scenario), question: placed(draft.question) };
}

function flawsIn(question: Question): Flaw[] {
  const choice = asChoice(question) ?? { options: [], answer: 0 };
  return flawsOf({ ...choice, stem: askedIn(question) });
}

export function textFindings(question: Question, figures: Figure[] = []): Finding[] {
  const withoutFigure = (image: ShownImage): string =>
    figures.some(({ name }) => name === image.name) ? image.alt : imageReference(image);
  const [texts, asked] = [questionTexts(question), askedIn(question)];
  const { explanation, rationales } = question.feedback;
  const holds = (some: string[], pattern: RegExp): boolean =>
    some.some((text) => pattern.test(text.replace(CODE, '')));
  const shown = [asked, ...partsOf(question).map(({ text }) => text)];
  const hasBlankOption = asChoice(question)?.options.includes('');
  const tests: [boolean | undefined, Fault, string][] = [
    [
      hasBlankOption || explanation === '' || texts.some(({ length }) => length > LONGEST_TEXT),
      'unclear',
      'Fill in every field, with a few sentences at most.',
    ],
    [
      holds(
        texts.map((text) => replaceImages(text, withoutFigure)),
        LINK_OR_IMAGE,
      ),
      'outside-resource',
      'Remove every link and image.',
    ],
    [
      holds(shown, NAMES_THE_MATERIAL),
      'outside-resource',
      'Students do not see the material, so do not refer to it.',
    ],
    [
      holds([explanation, ...Object.values(rationales)], NAMES_A_POSITION) &&
        !holds(shown, NAMES_A_POSITION),
      'unclear',
      'Options are shuffled, so explain each without naming a letter or position.',
    ],
  ];
  return tests.flatMap(([fails, fault, note]) => (fails ? { fault, note } : []));
}

/** For any of these drafts: computes its key, finds its quotation in `request.documents`, and applies the rules. */
export function inspectorOf(
  drafts: WrittenDraft[],
  request: QuizRequest,
  author: Author,
): (written: WrittenDraft) => Inspected {
  const examples = new Set(request.like.flatMap(runsIn));
  const isCopied = (stem: string): boolean => {
    const runs = runsIn(stem);
    if (runs.filter((run) => examples.has(run)).length > 0.6 * runs.length) return true;
    return stem.length >= SHORTEST_COPY && findQuote(request.documents, stem) !== null;
  };
  return (written) => {
    const unfit = (note: string): Inspected => ({
      ...{ written, question: null, unaided: null },
      findings: [{ fault: 'unclear', note }],
    });
    const isShared = drafts.some((one) => one !== written && one.scenario === written.scenario);
    let built;
    try {
      built = buildQuestion(withFigures(written, request.figures), isShared);
    } catch (error) {
      if (error instanceof Problem) return unfit(error.message);
      throw error;
    }
    const { question, unaided } = built;
    const fault = (request.faultOf ?? faultOf)(question);
    if (fault) return unfit(fault);

    const source = cite(request.documents, written.quote);
    const objectiveId = objectivesInPlay(request)[(written.objective ?? 0) - 1]?.id ?? null;
    const flaws = flawsIn(question);
    const findings = textFindings(question, request.figures);
    const find = (found: Fault, note: string): unknown => findings.push({ fault: found, note });
    for (const { rule, message } of flaws) if (BARRED[rule]) find(BARRED[rule], message);
    if (!source) find('no-quote', 'Copy the quote from the material word for word.');
    if (isCopied(askedIn(question))) find('copied', 'The question is copied. Ask one of your own.');
    if (request.objectiveIds.length > 0 && !objectiveId)
      find('off-brief', 'It must test one of the objectives, and give its number.');
    if (written.level && request.levels[written.level] === 0)
      find('off-brief', `No question of the level “${written.level}” is wanted.`);

    const concept = written.concept.slice(0, LONGEST_CONCEPT);
    const { level } = written;
    const tags = { concept, objectiveId, level, use: request.use, judgedDifficulty: null };
    const checks = flaws.map(({ rule, message }) => ({ check: rule, passed: false, message }));
    return { written, question: { ...question, source, author, tags, checks }, unaided, findings };
  };
}

export const inspectDrafts = (
  drafts: WrittenDraft[],
  request: QuizRequest,
  author: Author,
): Inspected[] => drafts.map(inspectorOf(drafts, request, author));
