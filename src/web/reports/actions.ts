import type { Advice } from '../../reports/advice.js';
import type { ReportedItem } from '../../reports/report.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import type { LoadedReport } from '../../workflows/reports/load.js';
import type { Action, ReportContext } from './quiz-view.js';

interface ActionContext {
  quiz: StoredQuiz;
  report: LoadedReport;
  /** The wordings that the quiz shows now. */
  inUse: Set<string>;
  mayRegrade: boolean;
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

  const regrade = (item: ReportedItem, label: string, accept: number[]): Action => {
    const since = quiz.regrades.some(
      ({ wordingIds, at, undoneAt }) =>
        wordingIds.includes(item.item) && undoneAt === null && at > report.readAt,
    );
    if (since) return { done: 'Regraded' };
    const query = new URLSearchParams(
      accept.map((option): [string, string] => ['accept', item.optionIds[option]!]),
    );
    return mayRegrade ? { label, path: `${base}/regrade/${item.item}?${query.toString()}` } : null;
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
    const keys =
      item.choices?.options.flatMap((option, at) => (option.class === 'key' ? at : [])) ?? [];
    switch (finding.kind) {
      case 'wrong-key':
        // While the key may be right too, the button takes no point from those who chose it.
        return finding.perhapsBoth
          ? regrade(item, 'Preview accepting both', [...keys, finding.option])
          : regrade(item, 'Preview the regrade', [finding.option]);
      case 'poor-distractor':
        return regrade(item, 'Preview accepting both', [...keys, finding.option]);
      case 'negative-discrimination':
      case 'too-hard':
        return regrade(item, 'Check the key', []);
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
    pathOf: (item) => (inUse.has(item.item) ? `${base}#item-${itemIdOf(item)}` : null),
  };
}
