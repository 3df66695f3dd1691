import type { ChoiceQuestion } from '../domain/choice-question.js';
import { showsImages } from '../domain/images.js';
import type { CheckResult } from '../domain/item.js';
import type { Citation, CourseDocument } from '../domain/passage.js';
import { optionLetter } from '../domain/wording.js';
import { createAnswerer, type Opinion } from './answerer/answer.js';
import { findFlaws, type Flaw } from './flaws/find-flaws.js';
import { notChecked, SECOND_OPINION, withoutSetWork } from './second-opinion.js';

export interface ItemCheck {
  flaws: Flaw[];
  /** The option that the materials point to, found without the key. Null unless the evidence is strong. */
  suggestedAnswer: number | null;
  /** The sentence behind `suggestedAnswer`. */
  evidence: Citation | null;
  /**
   * How well the materials support each distractor beside the key, from 0 to 1 (as well, or
   * better). Null at the key, and everywhere with no evidence.
   */
  closeness: (number | null)[];
  /** A failed verdict for each flaw, and the second opinion. */
  verdicts: CheckResult[];
}

/** Below this chance the answerer is wrong too often to be worth hearing. */
const STRONG = 0.75;

/** Checks any questions, as one quiz or bank that starts with `earlier`. The documents are indexed on first use. */
export function createChecker(
  all: CourseDocument[],
): (questions: ChoiceQuestion[], earlier?: ChoiceQuestion[]) => ItemCheck[] {
  const documents = withoutSetWork(all);
  let answerer: ReturnType<typeof createAnswerer> | undefined;
  return (questions, earlier = []) => {
    const allFlaws = findFlaws([...earlier, ...questions]).slice(earlier.length);
    return questions.map(({ stem, options, answer }, position) => {
      const flaws = allFlaws[position] ?? [];
      // Without its image, the words would ask a different question.
      const hasImage = showsImages({ stem, options });
      const searchable = documents.length > 0 && !hasImage;
      const opinion = searchable
        ? (answerer ??= createAnswerer(documents))({ stem, options })
        : null;
      const closeness = options.map((_, option) =>
        opinion && option !== answer ? Math.min(1, ratio(opinion, option, answer)) : null,
      );
      const strong = opinion && Math.max(...opinion.chances) >= STRONG ? opinion : null;
      const why = searchable
        ? 'a search of the materials gave no strong evidence.'
        : hasImage
          ? 'the question shows an image.'
          : 'no course files were searched.';
      return {
        flaws,
        suggestedAnswer: strong?.answer ?? null,
        evidence: strong?.evidence ?? null,
        closeness,
        verdicts: [
          ...flaws.map(({ rule, message }) => ({ check: rule, passed: false, message })),
          ...(strong
            ? [secondOpinion(strong, options, answer), closenessOf(closeness)]
            : [notChecked(why)]),
        ],
      };
    });
  };
}

export const verdictsOn = (question: ChoiceQuestion, documents: CourseDocument[]): CheckResult[] =>
  createChecker(documents)([question]).flatMap(({ verdicts }) => verdicts);

const ratio = ({ chances }: Opinion, option: number, other: number): number =>
  (chances[option] ?? 0) / (chances[other] ?? 1);

function closenessOf(closeness: ItemCheck['closeness']): CheckResult {
  const each = closeness.flatMap((share, option) =>
    share === null ? [] : `${optionLetter(option)} ${Math.round(100 * share)}%`,
  );
  const message = `Support in the materials for each wrong option, as a share of the key's: ${each.join(', ')}.`;
  return { check: 'closeness', passed: true, message };
}

function secondOpinion({ answer, evidence }: Opinion, options: string[], key: number): CheckResult {
  const place = evidence ? ` (${evidence.path}, ${evidence.locator})` : '';
  const found =
    answer === key
      ? `the key${place}.`
      : `option ${optionLetter(answer)}, “${options[answer]}”${place}. Check the key.`;
  return {
    check: SECOND_OPINION,
    passed: answer === key,
    bySearch: true,
    message: `A search of the materials points to ${found}`,
  };
}
