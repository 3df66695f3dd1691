// A written draft as a question of its kind. Every number in a key is computed here.
import { hash } from 'node:crypto';
import type { BlanksKey, Gap, GapKey } from '../../domain/kinds/blanks.js';
import { withValues } from '../../domain/kinds/calculated.js';
import { formulaOf } from '../../domain/kinds/formula.js';
import { idsOf, type Part } from '../../domain/kinds/kind.js';
import { isWithin, type NumericKey, type Tolerance } from '../../domain/kinds/numeric.js';
import { spellNumber } from '../../domain/kinds/read-number.js';
import type { TextKey } from '../../domain/kinds/text.js';
import { Problem } from '../../domain/problem.js';
import { newPartId, type Question } from '../../domain/question.js';
import type { Answer, AnswerKind, WrittenDraft } from './draft.js';

type Form = Pick<Question, 'kind' | 'body' | 'key'>;

interface Built extends Form {
  rationales?: Record<string, string>;
  keepOrder?: boolean;
  /** To follow the explanation. */
  remarks?: string[];
  /** The same with the answer typed, so that a solver cannot settle for the nearest option. */
  unaided?: Form;
}

type Calculation = Omit<Answer<'numeric'>, 'kind'> & { asFractions?: boolean };

const SIGNIFICANT_FIGURES = 3;
/** From here on, digits are grouped and a whole number has no ".0". */
const LARGE = 10_000;
const LARGEST_DENOMINATOR = 5000;
/** Room for rounding on the way. */
const RELATIVE_TOLERANCE = 0.005;

const partOf = (text: string): Part => ({ id: newPartId(), text });
const digest = (text: string): string => hash('sha256', text).slice(0, 24);
/** In an order that tells nothing, and is the same each time. */
const mixed = (parts: Part[]): Part[] =>
  parts.toSorted((left, right) => (digest(left.text) < digest(right.text) ? -1 : 1));

function choice(
  right: string[],
  wrong: { text: string; why: string }[],
): { options: Part[]; rightIds: string[]; rationales: Record<string, string> } {
  const [keys, others] = [right.map(partOf), wrong.map(({ text }) => partOf(text))];
  const reasons = others.map(({ id }, at) => [id, wrong[at]!.why] as const);
  return {
    options: mixed([...keys, ...others]),
    rightIds: idsOf(keys),
    rationales: Object.fromEntries(reasons.filter(([, why]) => why)),
  };
}

const valuesOf = ({ variables }: Pick<Calculation, 'variables'>): Record<string, number> =>
  Object.fromEntries(variables.map(({ name, value }) => [name, value]));

function compute(formula: string, values: Record<string, number> = {}): number {
  const value = formulaOf(formula).evaluate(values);
  if (Number.isFinite(value)) return Number(spellNumber(value));
  throw new Problem('invalid', `The formula “${formula}” has no value with the variables given.`);
}

function toleranceOf(value: number, decimals: number | null): Tolerance {
  const isExact = Number(value.toFixed(decimals ?? 0)) === value;
  const rounding = decimals === null ? 0 : 0.5 * 10 ** -decimals;
  if (isExact && Number.isInteger(value)) return { amount: 0, relative: false };
  return isExact || rounding > RELATIVE_TOLERANCE * Math.abs(value)
    ? { amount: rounding, relative: false }
    : { amount: RELATIVE_TOLERANCE, relative: true };
}

const numberKey = (value: number, decimals: number | null): NumericKey => ({
  answers: [{ value, tolerance: toleranceOf(value, decimals), credit: 1 }],
});

const textKey = (accepted: string[]): TextKey => ({
  answers: accepted.map((text) => ({ text, credit: 1 })),
  exact: false,
});

function asFraction(value: number): string | null {
  for (let below = 1; below <= LARGEST_DENOMINATOR; below += 1) {
    const above = Math.round(value * below);
    if (Math.abs(above - value * below) < 1e-9 * Math.abs(value * below))
      return below === 1 ? `${above}` : `${above}/${below}`;
  }
  return null;
}

function spelled(value: number, { decimals, unit, asFractions }: Calculation): string {
  const places = decimals ?? undefined;
  const [digits = '', power] = new Intl.NumberFormat('en', {
    useGrouping: 'min2',
    trailingZeroDisplay: Math.abs(value) < LARGE ? 'auto' : 'stripIfInteger',
    signDisplay: 'negative',
    minimumFractionDigits: places,
    maximumFractionDigits: places,
    ...(decimals === null && {
      maximumSignificantDigits: SIGNIFICANT_FIGURES,
      notation: Math.abs(Math.log10(Math.abs(value) || 1)) > 5 ? 'scientific' : 'standard',
    }),
  })
    .format(value)
    .split('E');
  const decimal = power ? `\\(${digits} \\times 10^{${power}}\\)` : digits;
  const number = ((asFractions && asFraction(value)) || decimal).replace(/^-/, '−');
  if (/^[$£€¥₹]$/.test(unit)) return number.replace(/^−?/, (sign) => sign + unit);
  return unit === '' || unit === '%' ? number + unit : `${number} ${unit}`;
}

/** The right value, and those of the mistakes that can be told from it and from each other. */
function worked(answer: Calculation): {
  right: number;
  typed: Form;
  mistakes: { value: number; text: string; why: string }[];
} {
  const right = compute(answer.formula, valuesOf(answer));
  const seen = new Set([spelled(right, answer)]);
  const mistakes = answer.mistakes.flatMap(({ formula, why }) => {
    const value = formulaOf(formula).evaluate(valuesOf(answer));
    const text = spelled(value, answer);
    const isRight = isWithin(value, right, toleranceOf(right, answer.decimals));
    if (!Number.isFinite(value) || isRight || seen.has(text)) return [];
    seen.add(text);
    return { value, text, why };
  });
  const key = numberKey(right, answer.decimals);
  return { right, mistakes, typed: { kind: 'numeric', body: { unit: answer.unit }, key } };
}

function gapOf({ accepted, wrong, formula }: Answer<'blanks'>['gaps'][number]): [Gap, GapKey] {
  const [id, weight] = [newPartId(), 1];
  const typed = { id, options: [] };
  if (formula !== '') {
    const key = numberKey(compute(formula), null);
    return [
      { ...typed, kind: 'numeric' },
      { kind: 'numeric', key, weight },
    ];
  }
  if (wrong.length === 0)
    return [
      { ...typed, kind: 'text' },
      { kind: 'text', key: textKey(accepted), weight },
    ];
  const right = accepted.slice(0, 1).map(partOf);
  return [
    { id, kind: 'single', options: mixed([...right, ...wrong.map(partOf)]) },
    { kind: 'single', key: { accepted: idsOf(right) }, weight },
  ];
}

const BUILDERS: { [K in AnswerKind]: (answer: Answer<K>) => Built } = {
  single({ right, wrong }) {
    const { options, rightIds, rationales } = choice([right], wrong);
    return { kind: 'single', body: { options }, key: { accepted: rightIds }, rationales };
  },
  'single-calculation'(answer) {
    const { right, mistakes, typed } = worked(answer);
    const key = { value: right, text: spelled(right, answer) };
    if (mistakes.length < 3)
      throw new Problem(
        'invalid',
        `The formula gives ${key.text}. Give three mistakes whose values differ from it and from each other.`,
      );
    const { options, rightIds, rationales } = choice([key.text], mistakes);
    const valueOf = ({ text }: Part): number =>
      [key, ...mistakes].find((one) => one.text === text)!.value;
    options.sort((left, other) => valueOf(left) - valueOf(other));
    const form = { kind: 'single' as const, body: { options }, key: { accepted: rightIds } };
    return { ...form, rationales, keepOrder: true, unaided: typed };
  },
  multiple({ right, wrong }) {
    const { options, rightIds, rationales } = choice(right, wrong);
    const key = { right: rightIds, partCredit: true };
    return { kind: 'multiple', body: { options }, key, rationales };
  },
  numeric(answer) {
    const { mistakes, typed } = worked(answer);
    return { ...typed, remarks: mistakes.map(({ text, why }) => `- ✗ ${text}: ${why}`) };
  },
  calculated({ variables, constraints, formula, decimals, unit, mistakes }) {
    const middle = variables.map(({ name, min, max }) => ({ name, value: (min + max) / 2 }));
    const usual = Math.abs(formulaOf(formula).evaluate(valuesOf({ variables: middle })));
    const rounding = decimals === null ? 0 : 0.5 * 10 ** -decimals;
    // Rounding as the question asks must be accepted, unless a draw's value is tiny beside the usual.
    const tolerance =
      rounding > 0 && !(rounding < (RELATIVE_TOLERANCE * usual) / 10)
        ? { amount: rounding, relative: false }
        : { amount: RELATIVE_TOLERANCE, relative: true };
    const key = { variables, constraints, formula, tolerance, optionFormulas: {} };
    const typed: Form = { kind: 'calculated', body: { unit, options: [] }, key };
    if (mistakes.length < 2) return typed;
    const wrong = mistakes.map(({ formula: text, why }) => ({ text, why }));
    const { options, rationales } = choice([formula], wrong);
    return {
      kind: 'calculated',
      body: { unit, options: options.map(({ id }) => ({ id, text: '' })) },
      key: {
        ...key,
        optionFormulas: Object.fromEntries(options.map(({ id, text }) => [id, text])),
      },
      rationales,
      unaided: typed,
    };
  },
  text: ({ accepted }) => ({ kind: 'text', body: {}, key: textKey(accepted) }),
  blanks(answer) {
    const gaps = answer.gaps.map(gapOf);
    const key: BlanksKey = { gaps: Object.fromEntries(gaps.map(([{ id }, one]) => [id, one])) };
    return { kind: 'blanks', body: { gaps: gaps.map(([gap]) => gap) }, key };
  },
  matching({ pairs, unmatched }) {
    const prompts = pairs.map(({ prompt }) => partOf(prompt));
    const options = mixed(
      [...new Set([...pairs.map(({ match }) => match), ...unmatched])].map(partOf),
    );
    const matches = prompts.map(
      ({ id }, at) => [id, idsOf(options.filter(({ text }) => text === pairs[at]!.match))] as const,
    );
    return {
      kind: 'matching',
      body: { prompts, options },
      key: { pairs: Object.fromEntries(matches) },
    };
  },
  essay: ({ guide }) => ({ kind: 'essay', body: {}, key: { guide } }),
};

const build = <K extends AnswerKind>(kind: K, answer: Answer<K>): Built => BUILDERS[kind](answer);

/**
 * `unaided` is what a blind solver is given. A scenario that no other draft shares joins the stem.
 * Throws a `Problem` if a formula gives no key.
 */
export function buildQuestion(
  draft: WrittenDraft,
  isShared: boolean,
): { question: Question; unaided: Question } {
  const { answer, scenario } = draft;
  const { kind, body, key, rationales = {}, ...built } = build(answer.kind, answer);
  const hasFixedValues = answer.kind === 'numeric' || answer.kind === 'single-calculation';
  const filled = (text: string): string =>
    withValues(text, { order: [], values: hasFixedValues ? valuesOf(answer) : {} });
  const isApart = isShared && scenario !== '' && !scenario.includes('{{');
  const explanation = `${draft.explanation}\n\n${built.remarks?.join('\n') ?? ''}`.trim();
  const question: Question = {
    ...{ kind, body, key },
    stimulus: isApart ? { id: digest(scenario), text: scenario } : null,
    stem: filled(isApart ? draft.question : `${scenario}\n\n${draft.question}`.trim()),
    feedback: { explanation: filled(explanation), rationales },
    points: 1,
    keepOrder: built.keepOrder ?? false,
  };
  return { question, unaided: { ...question, ...built.unaided } };
}
