import type { Unkeyed } from '../../domain/choice-question.js';
import type { Citation, CourseDocument } from '../../domain/passage.js';
import { terms } from '../../materials/words.js';
import { reversalIn } from '../flaws/wording.js';
import { Corpus } from './corpus.js';
import { findings, type Findings } from './measures.js';
import { standsFor } from './question-form.js';
import { score, softmax, weighable } from './weights.js';

export interface Opinion {
  answer: number;
  /** Each option's chance of being the right one. */
  chances: number[];
  /** The sentence behind the answer, unless the answer rests on what is not said. */
  evidence: Citation | null;
}

/** That the materials never say a thing is weaker evidence than that they do. */
const REVERSED = -0.5;
/** "All of the above" wins when the options it stands for are about equally well supported. */
const COMBINATION_BONUS = 1.5;
const NONE_PENALTY = 1.5;

const mean = (values: number[]): number =>
  values.reduce((sum, each) => sum + each, 0) / values.length;

/** Answers questions from the documents alone, or gives null. It is never shown the key. */
export function createAnswerer(documents: CourseDocument[]): (question: Unkeyed) => Opinion | null {
  const corpus = new Corpus(documents);
  return (question) => {
    const { stem, options } = question;
    const members = options.map((_, position) => standsFor(question, position));
    const plain = [...options.keys()].filter((position) => members[position] === null);
    const found = findings(
      stem,
      plain.map((position) => options[position] ?? ''),
      corpus,
    );
    const least = leastStrength(question, found, corpus);
    if (!found.some(({ strength }) => strength >= least)) return null;

    const reversed = reversalIn(stem) !== undefined;
    const plainScores = weighable(found.map(({ measures }) => measures)).map(
      (values) => score(values) * (reversed ? REVERSED : 1),
    );
    const scoresOf = (positions: number[]): number[] =>
      positions.flatMap((position) => plainScores[plain.indexOf(position)] ?? []);
    const chances = softmax(
      members.map((positions, position) => {
        const scores = scoresOf(positions ?? [position]);
        if (positions === null) return mean(scores);
        if (reversed || scores.length === 0) return mean(plainScores) - NONE_PENALTY;
        return mean(scores) + COMBINATION_BONUS;
      }),
    );
    const best = Math.max(...chances);
    const answer = chances.indexOf(best);
    if (chances.filter((chance) => best - chance < 1e-9).length > 1) return null;
    const evidence = reversed ? null : (found[plain.indexOf(answer)]?.evidence ?? null);
    return { answer, chances, evidence };
  };
}

/**
 * The share of the stem and an option that one sentence must hold to be evidence. The more of the
 * question's words the materials never use, and the fewer of the stem's that meet in a sentence, the
 * likelier that a weak match is an accident.
 */
function leastStrength({ stem, options }: Unkeyed, found: Findings[], corpus: Corpus): number {
  const used = [...new Set(terms([stem, ...options].join(' ')))];
  const known = used.filter((term) => corpus.holding(term).length > 0).length / used.length;
  const asked = new Set(terms(stem));
  const meeting = found.map(
    ({ evidence }) => new Set(terms(evidence?.quote ?? '').filter((term) => asked.has(term))).size,
  );
  const doubt = known ** -3;
  return Math.min(0.4, doubt * Math.max(0.1, (0.16 * doubt) / Math.max(...meeting, 0)));
}
