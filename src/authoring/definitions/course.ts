// Everything the definition writer learns from a set of documents.
import type { CourseDocument } from '../../domain/passage.js';
import { documentPurpose } from '../../materials/purpose.js';
import { DistractorPool } from './distractors.js';
import { isEnglish } from './grammar.js';
import { Lexicon } from './lexicon.js';
import { statementsIn } from './statements.js';
import { candidatesFor, MIN_STRENGTH, type Candidate } from './strength.js';

export interface Course {
  lexicon: Lexicon;
  candidates: Candidate[];
  pool: DistractorPool;
  /** How many documents were left out, and why. */
  unread: { notTeaching: number; notEnglish: number };
}

function inEnglish({ passages }: CourseDocument): boolean {
  const step = Math.ceil(passages.length / 12);
  return isEnglish(
    passages
      .filter((_, at) => at % step === 0)
      .map(({ text }) => text.slice(0, 250))
      .join(' '),
  );
}

export function readCourse(documents: CourseDocument[]): Course {
  const teaching = documents.filter((document) => documentPurpose(document) === 'teaching');
  const english = teaching.filter(inEnglish);
  const lexicon = new Lexicon(statementsIn(english));
  const byConcept = new Map(
    [...lexicon.concepts.values()].map((concept) => [concept, candidatesFor(concept, lexicon)]),
  );
  return {
    lexicon,
    candidates: [...byConcept.values()].flat().filter(({ strength }) => strength >= MIN_STRENGTH),
    pool: new DistractorPool(lexicon, byConcept),
    unread: {
      notTeaching: documents.length - teaching.length,
      notEnglish: teaching.length - english.length,
    },
  };
}
