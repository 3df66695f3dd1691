// Reads a number as students type it: 1,5 or 1.5, 3/4, 1e-3, 2 x 10^5, 25%, and with a unit.

export interface TypedNumber {
  /** Two for "1,500", whose comma may mark thousands or decimals. */
  values: [number, ...number[]];
  /** What followed the number. */
  unit: string;
}

const DIGITS = String.raw`(?:\d[\d.,']*(?: \d{3}(?![\d/])[\d.,]*)*|[.,]\d+)`;
const POWER = String.raw`(?:e(?<e>[+-]?\d{1,3})| ?[x×*·] ?10 ?(?:\^|\*\*) ?\(?(?<power>[+-]?\d{1,3})\)?)`;
const NUMBER = new RegExp(
  String.raw`^(?<sign>[+-]?) ?(?<currency>\p{Sc}?) ?(?:(?<whole>\d+) (?=\d+ ?/))?(?<top>${DIGITS})${POWER}?(?: ?/ ?(?<bottom>${DIGITS}))? ?(?<unit>[^\d .,^+*/=-].*)?$`,
  'iu',
);
const LONGEST = 100;

const GROUPED = {
  point: /^(?:\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:[ ']\d{3})+))(?:\.\d*)?$/,
  comma: /^(?:\d*|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ ']\d{3})+))(?:,\d*)?$/,
};

/** A lone point is always a decimal point, so "1.500" has one reading. */
function readingsOf(digits: string): string[] {
  const withPoint = GROUPED.point.test(digits) ? [digits.replace(/[ ,']/g, '')] : [];
  if (withPoint.length > 0 && !digits.includes(',')) return withPoint;
  const withComma = GROUPED.comma.test(digits)
    ? [digits.replace(/[ .']/g, '').replace(',', '.')]
    : [];
  return [...withPoint, ...withComma];
}

/** Superscripts become "^" first, since normalising would turn 10³ into 103. */
const plain = (text: string): string =>
  text
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, '^$&')
    .replace(/(\d)([¼-¾⅐-⅞])/g, '$1 $2')
    .normalize('NFKC')
    .replace(/[−–]/g, '-')
    .replace('⁄', '/')
    .replace(/\s+/g, ' ')
    .trim();

export function readNumber(typed: string): TypedNumber | null {
  const found = typed.length <= LONGEST ? NUMBER.exec(plain(typed))?.groups : undefined;
  if (!found) return null;
  const { sign, currency, whole = '0', top = '', e, power, bottom = '1', unit = '' } = found;
  const values = readingsOf(top).flatMap((above) =>
    readingsOf(bottom).map((below) => {
      const size = Number(whole) + Number(`${above}e${e ?? power ?? 0}`) / Number(below);
      return sign === '-' ? -size : size;
    }),
  );
  const [first, ...others] = new Set(values.filter(Number.isFinite));
  return first === undefined
    ? null
    : { values: [first, ...others], unit: unit || (currency ?? '') };
}

const bareUnit = (unit: string): string => plain(unit).replace(/[ ^]/g, '');

/** The values in the question's unit, which may be left out. None if another unit was typed. */
export function valuesIn({ values, unit }: TypedNumber, expected = ''): number[] {
  if (unit === '' || bareUnit(unit) === bareUnit(expected)) return values;
  return unit === '%' && expected === ''
    ? values.map((value) => Number(spellNumber(value / 100)))
    : [];
}

/** Without the noise of binary fractions. */
export const spellNumber = (value: number): string => String(Number(value.toPrecision(12)));
