// Templates cannot wait, so they leave a place for each formula, which is filled afterwards.
import { withoutStrayDirection } from '../domain/plain-text.js';
import type { Formula } from '../formats/mathml.js';
import type { InCourse } from '../store/model.js';
import { renderFormulas } from '../workflows/questions/formulas.js';

/** All other text is escaped, so nobody can type one. */
const PLACE = /<math data-(block|inline)="([\w-]*)"><\/math>/g;

export const placeFor = ({ tex, display }: Formula): string =>
  `<math data-${display ? 'block' : 'inline'}="${Buffer.from(tex).toString('base64url')}"></math>`;

/** Whatever has rendered Markdown must pass through this. */
export async function withMaths(html: string, scope: InCourse | null): Promise<string> {
  const formulas = Array.from(html.matchAll(PLACE), ([, layout, encoded]) => ({
    tex: Buffer.from(encoded!, 'base64url').toString(),
    display: layout === 'block',
  }));
  if (formulas.length === 0) return html;
  const rendered = await renderFormulas(scope, formulas);
  let at = 0;
  return html.replace(PLACE, () => withoutStrayDirection(rendered[at++]!));
}
