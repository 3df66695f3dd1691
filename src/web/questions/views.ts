import type { Author, ItemVersion, Option } from '../../domain/item.js';
import type { Regrade } from '../../domain/quiz.js';
import { ruleFor } from '../../domain/scoring.js';

/** An item's options with the key as it stands after any regrade. */
export function markedOptions(
  item: ItemVersion,
  regrades: Regrade[],
): (Option & { isKey: boolean })[] {
  const rule = ruleFor(item, regrades);
  const keyIds = rule.kind === 'accept' ? rule.optionIds : [item.keyId];
  return item.options.map((option) => ({ ...option, isKey: keyIds.includes(option.id) }));
}

/** False once the key has moved away from the option that the explanation argues for. */
export function explainsKey(item: ItemVersion, regrades: Regrade[]): boolean {
  return markedOptions(item, regrades).some(({ id, isKey }) => isKey && id === item.explainedId);
}

export function authorLabel(author: Author): string {
  if (author.kind === 'built-in') return 'Built into Itemwise';
  if (author.kind === 'model') return `Written by ${author.model}`;
  return author.kind === 'definitions'
    ? 'Written by the definition writer'
    : 'Written by an instructor';
}
