import { describeImages } from '../../domain/images.js';
import { counted } from '../../domain/wording.js';
import type { OptionClass, Tally } from '../../psychometrics/cohorts.js';
import { bandOf } from '../../psychometrics/item-groups.js';
import { FEWEST_FOR_FINDINGS, showsDiscrimination } from '../../reports/findings.js';
import { explain, FLAGS, hasFault, type FlagLabel } from '../../reports/flags.js';
import type { ReportedItem } from '../../reports/report.js';
import {
  decimal,
  decimalOrDash,
  difficultyWord,
  interval,
  percent,
  withInterval,
} from '../../reports/wording.js';

const OPTION_NOTES: Partial<Record<OptionClass, string>> = {
  useful: 'Draws low scorers',
  poor: 'Draws top scorers',
  'not-useful': 'Draws nobody',
};

/** How many chose an option, and what share of the low and top scorers. */
interface Shares {
  count: number;
  low: { share: number } | false;
  high: { share: number } | false;
}

type Figure = Record<'word' | 'value' | 'interval', string>;

export interface ItemView extends Omit<ReportedItem, 'options'> {
  faulty: boolean;
  about?: string;
  flags: (FlagLabel & { message: string; remedy: string })[];
  difficulty: Figure | null;
  discrimination: Figure | null;
  options?: (Shares & { label?: string; text?: string; isKey: boolean; note?: string | false })[];
  omitted: Shares | false | null;
  figures: string;
}

/** The inputs of the `report-question` partial. */
export function itemView(item: ReportedItem): ItemView {
  const { a, b, steps, choices, findings } = item;
  const shares = ({ count, low, high }: Tally): Shares => ({
    count,
    low: choices!.shown.low > 0 && { share: low / choices!.shown.low },
    high: choices!.shown.high > 0 && { share: high / choices!.shown.high },
  });
  // A lead of a student or two would give an option a class, but is no ground for a label.
  const isTelling = ({ count, low, high }: Tally): boolean =>
    item.n >= FEWEST_FOR_FINDINGS &&
    (count === 0 || Math.abs(high - low) >= 1.5 * Math.sqrt(high + low + 1));
  const faulty = hasFault(item);
  const isOwn = showsDiscrimination(item);
  return {
    ...item,
    faulty,
    about: item.concept || describeImages(item.stem).split('\n')[0],
    flags: findings.map((finding) => ({ ...FLAGS[finding.kind], ...explain(finding, item) })),
    difficulty: b && {
      word: difficultyWord(b.median),
      value: decimal(b.median),
      interval: interval(b),
    },
    // The model allows no negative discrimination, so its word would flatter a faulty question.
    discrimination: a && {
      word: faulty ? 'in doubt' : isOwn ? bandOf(a.median) : 'cannot tell',
      value: isOwn ? decimal(a.median) : '',
      interval: isOwn ? interval(a) : '',
    },
    options: choices?.options.map((tally, at) => ({
      ...item.options[at],
      ...shares(tally),
      isKey: tally.class === 'key',
      note: isTelling(tally) && OPTION_NOTES[tally.class],
    })),
    omitted: choices && choices.omitted.count > 0 && shares(choices.omitted),
    figures: [
      item.unreached && `${counted(item.unreached, 'student')} did not reach it.`,
      b && `Difficulty ${withInterval(b)}.`,
      steps &&
        `Each level of marks overtakes the one below at ability ${steps.map(({ credit, median }) => `${decimal(median)} (${percent(credit)})`).join(', ')}.`,
      a &&
        (isOwn
          ? `Discrimination ${withInterval(a)}${steps ? ' for each level' : ''}.`
          : 'Its discrimination takes more answers, both right and wrong, to tell.'),
      `Point-biserial ${decimalOrDash(item.pointBiserial)}. Discriminating power ${decimalOrDash(item.discriminatingPower)}.`,
    ]
      .filter(Boolean)
      .join(' '),
  };
}
