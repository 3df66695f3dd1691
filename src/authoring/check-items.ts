import type { ChoiceQuestion } from '../domain/choice-question.js';
import { showsImages } from '../domain/images.js';
import type { CheckResult } from '../domain/item.js';
import type { Citation, CourseDocument } from '../domain/passage.js';
import { optionLetter } from '../domain/wording.js';
import { createAnswerer, type Opinion } from './answerer/answer.js';
import { findFlaws, type Flaw } from './flaws/find-flaws.js';

export interface ItemCheck {
  flaws: Flaw[];
  /** The option that the materials best support, found without the key; null with no evidence. */
  suggestedAnswer: number | null;
  /** The sentence behind `suggestedAnswer`. */
  evidence: Citation | null;
  /**
   * How well the materials support each distractor beside the key, from 0 to 1 (as well, or
   * better). Null at the key, and everywhere with no evidence.
   */
  closeness: (number | null)[];
  /** A failed verdict for each flaw and, if there are materials and no image, the second opinion. */
  verdicts: CheckResult[];
}

/** The answerer is often wrong, so it disputes a key only when it finds this much less for it. */
const DISPUTED_BELOW = 0.07;

/** Checks any questions, as one quiz or bank that starts with `earlier`. The documents are indexed on first use. */
export function createChecker(
  documents: CourseDocument[],
): (questions: ChoiceQuestion[], earlier?: ChoiceQuestion[]) => ItemCheck[] {
  let answerer: ReturnType<typeof createAnswerer> | undefined;
  return (questions, earlier = []) => {
    const allFlaws = findFlaws([...earlier, ...questions]).slice(earlier.length);
    return questions.map(({ stem, options, answer }, position) => {
      const flaws = allFlaws[position] ?? [];
      // Without its image, the words would ask a different question.
      const searchable = documents.length > 0 && !showsImages({ stem, options });
      const opinion = searchable
        ? (answerer ??= createAnswerer(documents))({ stem, options })
        : null;
      const closeness = options.map((_, option) =>
        opinion && option !== answer ? Math.min(1, ratio(opinion, option, answer)) : null,
      );
      return {
        flaws,
        suggestedAnswer: opinion?.answer ?? null,
        evidence: opinion?.evidence ?? null,
        closeness,
        verdicts: [
          ...flaws.map(({ rule, message }) => ({ check: rule, passed: false, message })),
          ...(searchable ? [secondOpinion(opinion, options, answer)] : []),
          ...(opinion ? [closenessOf(closeness)] : []),
        ],
      };
    });
  };
}

const ratio = ({ chances }: Opinion, option: number, other: number): number =>
  (chances[option] ?? 0) / (chances[other] ?? 1);

function closenessOf(closeness: ItemCheck['closeness']): CheckResult {
  const each = closeness.flatMap((share, option) =>
    share === null ? [] : `${optionLetter(option)} ${Math.round(100 * share)}%`,
  );
  const message = `Support in the materials for each wrong option, as a share of the key's: ${each.join(', ')}.`;
  return { check: 'closeness', passed: true, message };
}

function secondOpinion(opinion: Opinion | null, options: string[], key: number): CheckResult {
  const verdict = (passed: boolean, message: string): CheckResult => ({
    check: 'second-opinion',
    passed,
    message,
  });
  if (!opinion)
    return verdict(true, 'A search of the materials found nothing for or against the key.');
  if (opinion.answer === key) return verdict(true, 'A search of the materials points to the key.');
  const rival = `option ${optionLetter(opinion.answer)}, “${options[opinion.answer]}”`;
  if (ratio(opinion, key, opinion.answer) >= DISPUTED_BELOW) {
    return verdict(true, `A search of the materials does not settle between the key and ${rival}.`);
  }
  const { evidence } = opinion;
  const place = evidence ? ` (${evidence.path}, ${evidence.locator})` : '';
  return verdict(false, `A search of the materials points to ${rival}${place}. Check the key.`);
}
