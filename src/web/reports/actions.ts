import type { ItemVersion } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import { corrected } from '../../domain/scoring.js';
import type { Advice } from '../../reports/advice.js';
import type { ReportedItem } from '../../reports/report.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import type { LoadedReport } from '../../workflows/reports/load.js';
import { packKey } from '../grades/regrade-form.js';
import { placeInReview } from '../quizzes/place.js';
import type { Action, ReportContext } from './quiz-view.js';

interface ActionContext {
  quiz: StoredQuiz;
  report: LoadedReport;
  /** What the quiz shows now, by wording. */
  inUse: Map<string, ItemVersion>;
  mayRegrade: boolean;
}

interface Rival {
  option: number;
  answer?: string;
}

/** Ties a stored report to the pages that act on it, as the quiz stands now. */
export function actionsOf({
  quiz,
  report,
  inUse,
  mayRegrade,
}: ActionContext): Required<Pick<ReportContext, 'actionFor' | 'pathOf'>> {
  const base = `/quizzes/${quiz.id}`;
  const itemIdOf = ({ item }: ReportedItem): string =>
    report.items.find((one) => one.item === item)!.itemId;

  const regrade = (
    item: ReportedItem,
    label: string,
    proposal: [string, string][] = [],
  ): Action => {
    const since = quiz.regrades.some(
      ({ wordingIds, at, undoneAt }) =>
        wordingIds.includes(item.item) && undoneAt === null && at > report.readAt,
    );
    if (since) return { done: 'Regraded' };
    const query = new URLSearchParams(proposal);
    return mayRegrade ? { label, path: `${base}/regrade/${item.item}?${query.toString()}` } : null;
  };
  const accepting = (item: ReportedItem, { option, answer }: Rival, alone: boolean): Action => {
    const label = alone ? 'Preview the regrade' : 'Preview accepting both';
    if (answer === undefined) {
      const keys = item.choices!.options.flatMap((one, at) =>
        one.class === 'key' && !alone ? at : [],
      );
      return regrade(
        item,
        label,
        [...keys, option].map((at) => ['accept', item.optionIds[at]!]),
      );
    }
    const version = inUse.get(item.item);
    if (!version) return regrade(item, 'Check the key');
    const key = kindOf(version).accepting!(corrected(version, quiz.regrades).key, answer, alone);
    return regrade(item, label, [['key', packKey(key)]]);
  };
  const edit = (item: ReportedItem, label: string): Action =>
    inUse.has(item.item)
      ? { label, path: `${base}/items/${itemIdOf(item)}` }
      : { done: 'Changed since' };

  const actionFor = (advice: Advice): Action => {
    if (advice.kind === 'guessing') return null;
    if (advice.kind === 'speeded') return { label: 'Change the time', path: `${base}/settings` };
    const isPool = !report.statistics.fixedForm && quiz.sections.some(({ draw }) => draw !== null);
    if (advice.kind === 'uneven-draw' || (advice.kind === 'low-reliability' && isPool)) {
      return { label: 'Change the draw', path: `${base}/arrange` };
    }
    if (!('item' in advice)) return { label: 'Write more questions', path: `${base}/add` };
    const { item, finding } = advice;
    switch (finding.kind) {
      case 'wrong-key':
        // While the key may be right too, the button takes no point from those who chose it.
        return accepting(item, finding, !finding.perhapsBoth);
      case 'poor-distractor':
        return accepting(item, finding, false);
      case 'negative-discrimination':
      case 'too-hard':
        return regrade(item, 'Check the key');
      case 'unused-distractor':
        return edit(
          item,
          finding.options.length > 1 ? 'Replace the options' : 'Replace the option',
        );
      default:
        return edit(item, 'Edit the question');
    }
  };
  return {
    actionFor,
    pathOf: (item) => (inUse.has(item.item) ? placeInReview(quiz, itemIdOf(item)) : null),
  };
}
