import { sum } from '../psychometrics/arithmetic.js';
import type { ChoiceTable } from '../psychometrics/cohorts.js';
import type { ItemFit } from '../psychometrics/item-fit.js';
import type { LikelyKey } from '../psychometrics/wrong-key.js';

/** Something about an item that deserves a look. `option` is a position among its options. */
export type Finding =
  | ({ kind: 'wrong-key' } & LikelyKey)
  | { kind: 'poor-distractor'; option: number; answer?: string }
  | { kind: 'unused-distractor'; options: number[] }
  | { kind: 'drift'; change: number }
  | { kind: 'negative-discrimination' | 'low-discrimination' | 'too-hard' | 'too-easy' | 'misfit' };

export type FindingKind = Finding['kind'];

interface Evidence {
  n: number;
  p: number;
  pointBiserial: number | null;
  choices: ChoiceTable | null;
  fit: ItemFit | null;
}

/** Below this, any pattern in one item's answers is too easily chance. */
export const FEWEST_FOR_FINDINGS = 15;
const TOO_EASY = 0.85;
const TOO_HARD = 0.15;
/** With options, a question is very hard if under this share knew it and the rest guessed. */
const FEW_KNEW = 0.1;
const USEFUL_CORRELATION = 0.2;
const UNUSED_SHARE = 0.02;
export const TELLING_VARIANCE = 5;
const ONE_SIDED_95 = 1.645;

/** A likely key explains every other symptom, so it stands alone. */
export function findingsFor(item: Evidence, likelyKey: LikelyKey | null): Finding[] {
  if (likelyKey?.second) {
    const { option, answer } = likelyKey;
    return [{ kind: 'poor-distractor', option, ...(answer && { answer }) }];
  }
  if (likelyKey) return [{ kind: 'wrong-key', ...likelyKey }];
  if (item.n < FEWEST_FOR_FINDINGS) return [];
  const findings = [ofMarks(item), ...(item.choices ? ofDistractors(item.choices) : [])];
  return findings.filter((finding) => finding !== null);
}

/** The share that blind guessing gets right; 0 where there are no options to guess among. */
export function chanceOn(choices: ChoiceTable | null): number {
  const options = choices?.options ?? [];
  const keys = options.filter((option) => option.class === 'key').length;
  return keys < options.length ? keys / options.length : 0;
}

/**
 * Whether a question's own answers bear on its discrimination. With few students, or nearly all
 * right or wrong, the model only gives back the figure of a typical question.
 */
export const showsDiscrimination = (...uses: Pick<Evidence, 'n' | 'p'>[]): boolean =>
  sum(uses.map(({ n, p }) => n * p * (1 - p))) >= TELLING_VARIANCE;

function ofMarks({ n, p, pointBiserial, choices, fit }: Evidence): Finding | null {
  const chance = chanceOn(choices);
  // The key check found no better option, and guesses run backwards now and then by luck.
  if (chance > 0 && p < chance + FEW_KNEW * (1 - chance)) return { kind: 'too-hard' };
  const highestLikely = Math.tanh(Math.atanh(pointBiserial ?? 1) + ONE_SIDED_95 / Math.sqrt(n - 3));
  if (highestLikely < 0) return { kind: 'negative-discrimination' };
  if (p < TOO_HARD) return { kind: 'too-hard' };
  if (p >= TOO_EASY) return { kind: 'too-easy' };
  if (highestLikely < USEFUL_CORRELATION) return { kind: 'low-discrimination' };
  // In a large class a gap too small to matter is still significant, so it must be both.
  return fit && (fit.z ?? 0) > 2.58 && fit.rmsd > 0.08 ? { kind: 'misfit' } : null;
}

function ofDistractors({ options, shown }: ChoiceTable): Finding[] {
  const distractors = options
    .map((tally, option) => ({ ...tally, option }))
    .filter((distractor) => distractor.class !== 'key');
  const findings: Finding[] = distractors
    .filter(({ high, low }) => {
      const share = (high + low) / (shown.high + shown.low);
      const se = Math.sqrt(share * (1 - share) * (1 / shown.high + 1 / shown.low));
      return high / shown.high - low / shown.low > 2 * se;
    })
    .map(({ option }) => ({ kind: 'poor-distractor', option }));
  // Being passed over means something only if a fair share of the wrong answers would be several.
  const fairShare = sum(distractors.map(({ count }) => count)) / distractors.length;
  const unused = distractors
    .filter(({ count }) => count < UNUSED_SHARE * shown.count && 4 * (count + 1) <= fairShare)
    .map(({ option }) => option);
  if (unused.length > 0) findings.push({ kind: 'unused-distractor', options: unused });
  return findings;
}
