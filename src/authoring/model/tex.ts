import { MATHS } from '../../materials/words.js';

/** With one backslash too few, JSON reads \frac, \beta, \theta and \rho as control characters. */
export function restoreTex(text: string): string {
  return text.replace(MATHS, (formula) =>
    formula.replace(/[\b\f\t\r](?=[a-z])/g, (control) => JSON.stringify(control).slice(1, -1)),
  );
}
