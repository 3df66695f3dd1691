import { Info } from 'luxon';
import { numberIn } from './cells.js';

const LANGUAGES = 'en de es fr it nl pt ca sv da nb fi pl cs tr el ru uk'.split(' ');
const TIME = /(\d{1,2}):(\d\d)(?::(\d\d))?(?:\.\d+)?\s*([ap]\.?\s?m\b)?/i;

let months: Map<string, number> | undefined;

function monthIn(text: string): number | undefined {
  months ??= new Map(
    LANGUAGES.toReversed().flatMap((locale) =>
      [
        Info.months('long', { locale }),
        Info.monthsFormat('long', { locale }),
        Info.months('short', { locale }),
      ]
        .flat()
        .map((name, at) => [name.toLowerCase().replace('.', ''), (at % 12) + 1] as const),
    ),
  );
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words.map((word) => months!.get(word)).findLast(Boolean);
}

/**
 * A number that puts the dates of one file in order; null if the text is no date. In "01/02/2024"
 * the day is taken to come first or second, as told. A spreadsheet's count of days is kept.
 */
export function timeIn(text: string, dayFirst: boolean): number | null {
  const days = numberIn(text);
  if (days !== null) return days;
  const [clock = '', hours = 0, minutes = 0, seconds = 0, half] = TIME.exec(text) ?? [];
  const date = clock ? text.replace(clock, ' ') : text;
  const [first, second, third] = (date.match(/\d+/g) ?? []).map(Number);
  const named = monthIn(date);
  let [year, month, day] = [third, ...(dayFirst ? [second, first] : [first, second])];
  if (named) [year, month, day] = first! > 31 ? [first, named, second] : [second, named, first];
  else if (first! > 31) [year, month, day] = [first, second, third];
  if (year === undefined || !month || !day || month > 12 || day > 31) return null;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const fullYear = year < 100 ? 2000 + year : year;
  return Date.UTC(fullYear, month - 1, day, hour, Number(minutes), Number(seconds));
}
