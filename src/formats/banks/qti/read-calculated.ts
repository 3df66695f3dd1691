// Canvas's formula questions.
import { LONGEST_FORMULA } from '../../../domain/kinds/formula.js';
import { spellNumber } from '../../../domain/kinds/read-number.js';
import { respelled, variableNames, type Spellings } from '../formulas.js';
import type { ParsedBody } from '../intake.js';
import { LeftOut } from '../left-out.js';
import { textIn } from './elements.js';
import type { QtiItem } from './read-item.js';
import { UNROUNDED } from './write-item.js';

const FROM_CANVAS: Spellings = {
  ln: 'log($1)',
  'log/1': 'log10($1)',
  'e/0': 'e',
  'e/1': 'exp($1)',
  'pi/0': 'pi',
  fact: 'factorial($1)',
  perm: '(factorial($1) / factorial(($1) - ($2)))',
  comb: '(factorial($1) / factorial($2) / factorial(($1) - ($2)))',
  sec: '(1 / cos($1))',
  cosec: '(1 / sin($1))',
  cotan: '(1 / tan($1))',
  deg_to_rad: '(($1) * pi / 180)',
  rad_to_deg: '(($1) * 180 / pi)',
  if: '(($1) ? ($2) : ($3))',
};

export function readCalculated({ element, presentation, file }: QtiItem): ParsedBody {
  const [calculated] = element.find(/^calculated$/);
  const formulas = calculated?.child('formulas');
  if (!calculated || !formulas?.child('formula'))
    throw new LeftOut('Its formula is not in the file.');
  const given = calculated.child('vars')?.children('var') ?? [];
  const names = variableNames(given.map(({ attributes }) => attributes.name ?? ''));
  const variables = given.map((one) => ({
    name: names.get(one.attributes.name ?? '')!,
    min: Number(one.child('min')?.text),
    max: Number(one.child('max')?.text),
    decimals: Number(one.attributes.scale || 0),
  }));
  // Each line may name its result for those below. The last is the answer.
  const meanings = new Map(names);
  let formula = '';
  for (const { text } of formulas.children('formula')) {
    const [assignment = '', name] = /^\s*(\w+)\s*=/.exec(text) ?? [];
    formula = respelled(text.slice(assignment.length), FROM_CANVAS, meanings);
    if (formula.length > LONGEST_FORMULA) throw new LeftOut('Its formula is too long.');
    if (name) meanings.set(name, `(${formula})`);
  }
  const margin = calculated.child('answer_tolerance')?.text.trim() ?? '';
  const relative = margin.endsWith('%');
  let tolerance = {
    amount: Number(spellNumber(Math.abs(parseFloat(margin) || 0) / (relative ? 100 : 1))),
    relative,
  };
  const places = Number(formulas.attributes.decimal_places || 0);
  if (places < UNROUNDED) {
    // Canvas rounds both its own answer and the student's.
    formula = `round(${formula}, ${places})`;
    const half = Number(`5e${-places - 1}`);
    if (tolerance.amount === 0 || (!relative && tolerance.amount < half))
      tolerance = { amount: half, relative: false };
  }
  const stem = textIn(presentation, file).map((part) => ({
    ...part,
    text: part.text.replace(/[[`]([^[\]`]{1,100})[\]`]/g, (whole, name: string) =>
      names.has(name) ? `{{${names.get(name)}}}` : whole,
    ),
  }));
  return {
    kind: 'calculated',
    stem,
    unit: '',
    options: [],
    variables,
    constraints: [],
    formula,
    tolerance,
  };
}
