// Fresh numbers for each attempt. The stem shows a variable as {{name}}. The response is a typed
// number or, if there are options, an option's id.
import { z } from 'zod';
import { messageOf, Problem } from '../problem.js';
import { seededRandom, shuffled, type Random } from '../random.js';
import { CONSTANTS, formulaOf, FUNCTIONS } from './formula.js';
import {
  ID,
  idSchema,
  idsOf,
  partsSchema,
  valueOf,
  type Kind,
  type Layout,
  type Part,
} from './kind.js';
import {
  isWithin,
  remarkOnNumber,
  spellTolerance,
  toleranceSchema,
  unitSchema,
  valuesTyped,
  withUnit,
} from './numeric.js';
import { lettersOf, presentOptions } from './options.js';
import { spellNumber } from './read-number.js';

export interface CalculatedBody {
  unit: string;
  /** Their texts are empty: each shows the value of its formula. */
  options: Part[];
}

const variableSchema = z.object({
  name: z
    .string()
    .regex(/^[A-Za-z]\w{0,19}$/, "A variable's name is a letter, then letters or digits."),
  min: z.number(),
  max: z.number(),
  decimals: z.int().min(0).max(10),
});

const keySchema = z.object({
  variables: z.array(variableSchema).max(20),
  /** Comparisons that every draw must meet, such as "a > b". */
  constraints: z.array(z.string()).max(10),
  formula: z.string(),
  tolerance: toleranceSchema,
  /** By option id: the formula itself, and typical mistakes. */
  optionFormulas: z.record(idSchema, z.string()),
});
export type CalculatedKey = z.infer<typeof keySchema>;

const PLACEHOLDER = /\{\{([A-Za-z]\w*)\}\}/g;
const SHOWN_DIGITS = 4;
const MOST_DRAWS = 2000;
/** A question is saved only if so many of `TRIAL_DRAWS` draws work, so dealing cannot run dry. */
const FEWEST_GOOD_DRAWS = 10;
const TRIAL_DRAWS = 300;

type Values = Record<string, number>;

export const withValues = (text: string, { values = {} }: Layout): string =>
  text.replace(PLACEHOLDER, (whole, name: string) =>
    Object.hasOwn(values, name) ? spellNumber(values[name]!) : whole,
  );

/** Whole numbers stay whole. */
const asShown = (value: number): number =>
  Math.abs(value) >= 10 ** SHOWN_DIGITS
    ? Math.round(value)
    : Number(value.toPrecision(SHOWN_DIGITS));

const rightValue = ({ formula }: CalculatedKey, { values = {} }: Layout): number =>
  formulaOf(formula).evaluate(values);

/** Null if the draw breaks a constraint, has no answer, or makes two options the same. */
function draw(key: CalculatedKey, random: Random): Values | null {
  const values: Values = {};
  for (const { name, min, max, decimals } of key.variables) {
    const scale = 10 ** decimals;
    const [least, most] = [Math.ceil(min * scale - 1e-9), Math.floor(max * scale + 1e-9)];
    values[name] = (least + Math.floor(random() * (most - least + 1))) / scale;
    if (most < least) return null;
  }
  const of = (formula: string): number => formulaOf(formula).evaluate(values);
  if (!key.constraints.every(of) || !Number.isFinite(of(key.formula))) return null;
  const options = Object.entries(key.optionFormulas).map(
    ([id, one]) => [id, asShown(of(one))] as const,
  );
  const distinct = new Set(options.map(([, value]) => value).filter(Number.isFinite));
  return distinct.size === options.length ? { ...values, ...Object.fromEntries(options) } : null;
}

function rightIds(key: CalculatedKey, layout: Layout): string[] {
  const right = asShown(rightValue(key, layout));
  return layout.order.filter((id) => layout.values?.[id] === right);
}

function namesFault(stem: string, key: CalculatedKey): string | null {
  const names = key.variables.map(({ name }) => name);
  if (new Set(names).size < names.length) return 'Two variables have the same name.';
  const taken = names.find((name) => FUNCTIONS.has(name));
  if (taken) return `“${taken}” is the name of a function. Give the variable another.`;
  const formulas = [key.formula, ...key.constraints, ...Object.values(key.optionFormulas)];
  const used = formulas
    .flatMap((one) => formulaOf(one).variables)
    .filter((name) => !CONSTANTS.has(name));
  const shown = Array.from(stem.matchAll(PLACEHOLDER), ([, name]) => name!);
  const unknown = [...used, ...shown].find((name) => !names.includes(name));
  if (unknown) return `Give “${unknown}” a range.`;
  const unseen = formulaOf(key.formula).variables.find(
    (name) => names.includes(name) && !shown.includes(name),
  );
  return unseen ? `Students are not shown “${unseen}”. Put {{${unseen}}} in the question.` : null;
}

function drawsFault(key: CalculatedKey): string | null {
  const random = seededRandom(1);
  const good = Array.from({ length: TRIAL_DRAWS }, () => draw(key, random)).filter(
    (one) => one !== null,
  );
  if (good.length < FEWEST_GOOD_DRAWS)
    return `Only ${good.length} of ${TRIAL_DRAWS} draws met the constraints, had an answer and gave different options. Change the ranges.`;
  const order = Object.keys(key.optionFormulas);
  return order.length === 0 || good.every((values) => rightIds(key, { order, values }).length > 0)
    ? null
    : 'No option has the value of the formula.';
}

export const calculated: Kind<CalculatedBody, CalculatedKey, string> = {
  label: 'Calculated',
  drawsNumbers: true,
  body: z.object({ unit: unitSchema, options: partsSchema }),
  key: keySchema,
  fault({ stem, body, key }) {
    if (key.formula.trim() === '') return 'Give the formula of the answer.';
    if (body.options.length === 1) return 'Give at least two options, or none.';
    if (idsOf(body.options).sort().join() !== Object.keys(key.optionFormulas).sort().join())
      return 'Give each option a formula.';
    try {
      return namesFault(stem, key) ?? drawsFault(key);
    } catch (error) {
      return messageOf(error);
    }
  },
  parts: ({ options }) => options,
  deal({ body, key }, random) {
    for (let tries = 0; tries < MOST_DRAWS; tries++) {
      const values = draw(key, random);
      // Always shuffled, since the right formula is usually written first.
      if (values) return { order: shuffled(idsOf(body.options), random), values, unit: body.unit };
    }
    throw new Problem(
      'conflict',
      'No numbers could be drawn for a question. Tell your instructor.',
    );
  },
  present({ stem, body }, as) {
    const { layout, response, key } = as;
    if (body.options.length === 0) {
      const rightAnswer = key && calculated.describeKey(key, body, layout);
      return { unit: body.unit, typed: response ?? '', ...(rightAnswer && { rightAnswer }) };
    }
    const options = body.options.map(({ id }) => ({
      id,
      text: withUnit(spellNumber(layout.values?.[id] ?? NaN), body.unit),
    }));
    const chosen = response ? [response] : [];
    const rationales = Object.fromEntries(
      Object.entries(as.rationales).map(([id, text]) => [id, withValues(text, layout)]),
    );
    const right = key && rightIds(key, layout);
    return presentOptions({ stem, body: { options } }, { ...as, rationales }, chosen, right);
  },

  parse: (fields) => valueOf(fields),
  partsIn: (response) => (ID.test(response) && /[a-f]/.test(response) ? [response] : []),
  remark: (response, layout) => (layout.order.length > 0 ? '' : remarkOnNumber(response, layout)),
  credit(key, response, layout) {
    if (layout.order.length > 0) return Number(rightIds(key, layout).includes(response));
    const right = rightValue(key, layout);
    return Number(
      valuesTyped(response, layout).some((given) => isWithin(given, right, key.tolerance)),
    );
  },
  rightAnswer: (key, layout) =>
    layout.order.length > 0 ? (rightIds(key, layout)[0] ?? null) : String(rightValue(key, layout)),

  describe: (response, _body, layout) => lettersOf([response], layout)[0] ?? response,
  describeKey: (key, { unit }, layout) =>
    layout.order.length > 0
      ? lettersOf(rightIds(key, layout), layout).join(' or ')
      : withUnit(spellNumber(Number(rightValue(key, layout).toPrecision(6))), unit) +
        spellTolerance(key.tolerance),
  describeForAll: ({ formula, tolerance, optionFormulas }) =>
    `“${formula}”${Object.keys(optionFormulas).length > 0 ? '' : spellTolerance(tolerance)}`,

  // Typed numbers differ with each student's values, so they cannot be counted together.
  category: (response, { order }) => (order.includes(response) ? response : ''),
  // Ranges and constraints only shape new draws.
  keyIdentity: ({ formula, tolerance, optionFormulas }) =>
    JSON.stringify([
      formula,
      tolerance.amount,
      tolerance.relative,
      Object.entries(optionFormulas).sort(),
    ]),
  choices: ({ options }, { formula, optionFormulas }) => ({
    options: options.map(({ id }) => ({ id, text: `\`${optionFormulas[id]}\`` })),
    rightIds: idsOf(options).filter((id) => optionFormulas[id] === formula),
  }),
};
