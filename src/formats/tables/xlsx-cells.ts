const BUILT_IN_DATES = /^(1[4-9]|2[0-2]|4[5-7])$/;
const BUILT_IN_PERCENTAGES = /^(9|10)$/;
const LONGEST_CODE = 255;
const DAY_SECONDS = 86_400;
/** 1 January 1970, in the days that a workbook counts. */
const UNIX_EPOCH = 25_569;

type Shown = (value: number) => string;

/** Excel itself keeps 15 digits, so that 0.1 + 0.2 is 0.3. */
const inFull: Shown = (value) => String(Number(value.toPrecision(15)));

const asDate: Shown = (days) => {
  const date = new Date(Math.round((days - UNIX_EPOCH) * DAY_SECONDS) * 1000);
  return date.toJSON()?.slice(0, 19).replace('T', ' ').replace(' 00:00:00', '') ?? inFull(days);
};

/** How a cell's number reads. A format may add zeros or a percent sign, but never rounds a mark. */
export function numberFormat(id: string, code = ''): Shown {
  const symbols = code.slice(0, LONGEST_CODE).replace(/"[^"]*"|\[[^\]]*\]|\\.|General/gi, '');
  if (BUILT_IN_DATES.test(id) || /[ymdhs]/i.test(symbols)) return asDate;
  if (BUILT_IN_PERCENTAGES.test(id) || symbols.includes('%')) {
    return (value) => `${inFull(value * 100)}%`;
  }
  if (/^0{2,30}$/.test(code)) return (value) => inFull(value).padStart(code.length, '0');
  return inFull;
}

/** Characters that XML cannot hold are stored as `_x000D_`. */
export function unescapeText(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  );
}

/** 0 for "A7", 27 for "AB7". */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) {
    column = column * 26 + reference.charCodeAt(at) - 64;
  }
  return column - 1;
}
