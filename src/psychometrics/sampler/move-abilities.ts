import { normal } from '../random.js';
import { evaluateStudent } from './likelihood.js';
import type { Model } from './model.js';
import { accepts, capped, type Stride } from './proposal.js';
import type { State } from './state.js';

const terms = new Float64Array(3);

/** Updates each ability given the items. `lines` is scratch space, four numbers an item. */
export function moveAbilities(
  { byStudent, studentCount, itemCount }: Model,
  { generator, theta, logA, b }: State,
  { pull, spread, settling }: Stride,
  lines: Float64Array,
): void {
  for (let item = 0; item < itemCount; item++) {
    const a = Math.exp(logA[item]!);
    lines[4 * item] = a;
    lines[4 * item + 1] = -a * b[item]!;
    lines[4 * item + 2] = -a;
    lines[4 * item + 3] = a * b[item]!;
  }
  for (let student = 0; student < studentCount; student++) {
    const from = theta[student]!;
    evaluateStudent(byStudent, student, lines, from, terms);
    const density = terms[0]!;
    const root = Math.sqrt(terms[2]!);
    const noise = normal(generator);
    const step = ((pull * terms[1]!) / root + spread * noise) / root;
    if (settling) {
      theta[student] = from + capped(step);
      continue;
    }
    evaluateStudent(byStudent, student, lines, from + step, terms);
    const rootThere = Math.sqrt(terms[2]!);
    const noiseBack = (step * rootThere + (pull * terms[1]!) / rootThere) / spread;
    const logRatio = terms[0]! - density + (noise * noise - noiseBack * noiseBack) / 2;
    if (accepts(generator, logRatio, rootThere / root)) theta[student] = from + step;
  }
}
