// Moodle XML and GIFT both name a category by its path, in which "//" is a slash in a name.
import type { BankItem, BankSection } from '../../../domain/bank.js';
import { counted } from '../../../domain/wording.js';
import { oneLine } from '../writer.js';

const NO_CONCEPT = 'Other questions';
const NO_SECTION = 'In no section';
const MEANINGLESS = new RegExp(`^(\\$\\w+\\$|top|Default for .*|${NO_CONCEPT})$`);

export const namesIn = (path: string): string[] =>
  path.split(/(?<!\/)\/(?!\/)/).map((name) => name.replaceAll('//', '/').trim());

export function conceptOf(path: string): string {
  const name = namesIn(path).at(-1)!;
  return MEANINGLESS.test(name) ? '' : name;
}

const segment = (name: string): string =>
  oneLine(name).replaceAll('/', '//').replace(/^\//, ' /').replace(/\/$/, '/ ');

export const sectionPath = (title: string, section: BankSection | null): string =>
  ['top', segment(title) || 'Itemwise', ...(section ? [segment(section.title)] : [])].join('/');

/** For each item, the category to switch to before it, if any. A section is a category of its own. */
export function categorySwitches(title: string, items: BankItem[]): (string | null)[] {
  const taken = new Set(items.flatMap(({ section }) => (section ? segment(section.title) : [])));
  // Beside the sections, a concept with the name of one would join its draw.
  let apart = NO_SECTION;
  while (taken.has(apart)) apart += '.';
  const paths = items.map(({ section, concept }) => {
    const name = segment(concept) || NO_CONCEPT;
    const within = section === null && taken.has(name) ? [apart] : [];
    return [sectionPath(title, section), ...within, name].join('/');
  });
  const first = `${sectionPath(title, null)}/${NO_CONCEPT}`;
  return paths.map((path, place) => (path === (paths[place - 1] ?? first) ? null : path));
}

/** Moodle's files hold no quiz, so a section's category says what it is in its description. */
export const describeSection = ({ draw }: BankSection): string =>
  `A section of a quiz.${draw ? ` Each attempt draws ${counted(draw, 'question')} from it.` : ''}`;

/** The draw that `describeSection` wrote, or NaN for none. Null if it is another description. */
export function drawIn(description: string): number | null {
  const found = /^(?:<p>)?A section of a quiz\.(?: Each attempt draws ([\d,]+))?/.exec(description);
  return found && Number(found[1]?.replaceAll(',', ''));
}

export const drawNotHeld = ({ title, draw }: BankSection): string =>
  `Moodle imports no draw. In the quiz, add ${counted(draw ?? 0, 'random question')} from the category “${title}” and its subcategories.`;
