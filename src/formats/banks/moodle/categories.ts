// Moodle XML and GIFT both name a category by its path, in which "//" is a slash in a name.
import type { Bank } from '../../../domain/bank.js';
import { oneLine } from '../writer.js';

const NO_CONCEPT = 'Other questions';
const MEANINGLESS = new RegExp(`^(\\$\\w+\\$|top|Default for .*|${NO_CONCEPT})$`);

export function conceptOf(path: string): string {
  const name = path
    .split(/(?<!\/)\/(?!\/)/)
    .at(-1)!
    .replaceAll('//', '/')
    .trim();
  return MEANINGLESS.test(name) ? '' : name;
}

const segment = (name: string): string =>
  oneLine(name).replaceAll('/', '//').replace(/^\//, ' /').replace(/\/$/, '/ ');

/** For each item, the category to switch to before it, if any. */
export function categorySwitches({ title, items }: Bank): (string | null)[] {
  return items.map(({ concept }, place) =>
    concept === (items[place - 1]?.concept ?? '')
      ? null
      : `top/${segment(title) || 'Itemwise'}/${segment(concept) || NO_CONCEPT}`,
  );
}
