// The 2PL's gradient, where most of a fit's time goes. It is WebAssembly for the sake of SIMD, which
// JavaScript lacks. It only steers trajectories, so single precision and a rational curve will do.
import { LANES, RIGHT, WRONG, type Quads } from './quads.js';
import type { Point } from './state.js';
import { compile, f32x4, get, i32, set, until, type Compiled } from './wasm.js';

// Memory holds, in turn: two vectors for each byte of outcomes, a vector of slopes for each student,
// a number for each ability, four vectors for each row of items, and the entries.
const VECTOR = 4 * LANES;
const OUTCOMES = 256;
const SLOPES_AT = OUTCOMES * 2 * VECTOR;
const ROW = { halfA: 0, b: VECTOR, sum: 2 * VECTOR, moment: 3 * VECTOR, bytes: 4 * VECTOR };

/**
 * With u half the log odds, a residual is (right ? 1/2 : -1/2) - tanh(u) / 2. For tanh stands Padé's
 * u (945 + 105 u² + u⁴) / 15 (63 + 28 u² + u⁴). Cut off at 1, it gives chances true to 0.0007.
 */
function compileRow(): Compiled {
  const { add, sub, mul, div, min, max, load, loadOne, store } = f32x4;
  const [row, at, end, abilities, student, outcomes] = [0, 1, 2, 3, 4, 5];
  const [halfA, b, sum, moment, u, cut, square, residual] = [6, 7, 8, 9, 10, 11, 12, 13];
  // Written in the loop, these would be built again on each turn.
  const [constants, firstConstant] = [[3.647, -3.647, 945, 105, 63, 28], 14];
  const constant = (value: number): number[] => get(firstConstant + constants.indexOf(value));
  const quartic = (first: number, second: number): number[] =>
    add(constant(first), mul(get(square), add(constant(second), get(square))));
  const entry = i32.load(get(at));
  const ability = loadOne(i32.add(get(abilities), i32.shiftLeft(get(student), i32.of(2))));
  const slopes = i32.shiftLeft(get(student), i32.of(4));
  const [halfSign, weight] = [load(get(outcomes)), load(get(outcomes), VECTOR)];
  const halfTanh = div(mul(mul(weight, get(cut)), quartic(945, 105)), quartic(63, 28));
  return compile(
    { parameters: 4, integers: 2, vectors: 8 + constants.length },
    ...constants.map((value, place) => set(firstConstant + place, f32x4.of(value))),
    set(halfA, load(get(row), ROW.halfA)),
    set(b, load(get(row), ROW.b)),
    until(
      i32.atLeast(get(at), get(end)),
      set(student, i32.shiftRight(entry, i32.of(8))),
      set(outcomes, i32.shiftLeft(i32.and(entry, i32.of(OUTCOMES - 1)), i32.of(5))),
      set(u, mul(get(halfA), sub(ability, get(b)))),
      set(cut, max(min(get(u), constant(3.647)), constant(-3.647))),
      set(square, mul(get(cut), get(cut))),
      set(residual, sub(halfSign, halfTanh)),
      set(sum, add(get(sum), get(residual))),
      set(moment, add(get(moment), mul(get(residual), get(u)))),
      store(slopes, SLOPES_AT, add(load(slopes, SLOPES_AT), mul(get(residual), get(halfA)))),
      set(at, i32.add(get(at), i32.of(4))),
    ),
    store(get(row), ROW.sum, get(sum)),
    store(get(row), ROW.moment, get(moment)),
  );
}

/** Views of a model's responses, in this thread's one kernel. */
interface Loaded {
  quads: Quads;
  kernel: Compiled;
  slopes: Float32Array;
  abilities: Float32Array;
  rows: Float32Array;
}

let loaded: Loaded | undefined;

function loadQuads(quads: Quads, students: number): Loaded {
  const kernel = loaded?.kernel ?? compileRow();
  const { memory } = kernel;
  const abilitiesAt = SLOPES_AT + students * VECTOR;
  const rowsAt = abilitiesAt + Math.ceil(students / LANES) * VECTOR;
  const entriesAt = rowsAt + (quads.starts.length - 1) * ROW.bytes;
  const lacking = entriesAt + quads.entries.byteLength - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / 65_536));
  new Int32Array(memory.buffer, entriesAt).set(quads.entries);
  const floats = (from: number, to: number): Float32Array =>
    new Float32Array(memory.buffer, from, (to - from) / 4).fill(0);
  const table = floats(0, SLOPES_AT);
  for (let outcomes = 0; outcomes < OUTCOMES; outcomes++) {
    for (let lane = 0; lane < LANES; lane++) {
      const outcome = (outcomes >> (2 * lane)) & 3;
      if (outcome !== RIGHT && outcome !== WRONG) continue;
      table[2 * outcomes * LANES + lane] = outcome === RIGHT ? 1 / 2 : -1 / 2;
      table[(2 * outcomes + 1) * LANES + lane] = 1 / 2 / 15;
    }
  }
  return {
    quads,
    kernel,
    slopes: floats(SLOPES_AT, abilitiesAt),
    abilities: floats(abilitiesAt, rowsAt),
    rows: floats(rowsAt, entriesAt),
  };
}

/** Where in `rows` an item's half of a is. Its b, sum and moment follow, `LANES` apart. */
const laneOf = (place: number): number => 4 * (place & -LANES) + (place & (LANES - 1));

/** Sets every ability's slope, and those of the items in `quads`. */
export function findQuadSlopes(quads: Quads, point: Point): void {
  const { theta, logA, b, abilitySlopes, itemSlopes } = point;
  if (loaded?.quads !== quads) loaded = loadQuads(quads, theta.length);
  const { kernel, slopes, abilities, rows } = loaded;
  const { items, starts } = quads;
  abilities.set(theta);
  slopes.fill(0);
  for (let place = 0; place < items.length; place++) {
    rows[laneOf(place)] = Math.exp(logA[items[place]!]!) / 2;
    rows[laneOf(place) + LANES] = b[items[place]!]!;
  }
  const [abilitiesAt, rowsAt] = [abilities.byteOffset, rows.byteOffset];
  const entriesAt = rowsAt + rows.byteLength;
  for (let row = 0; row < starts.length - 1; row++) {
    const from = entriesAt + 4 * starts[row]!;
    kernel.run(rowsAt + row * ROW.bytes, from, entriesAt + 4 * starts[row + 1]!, abilitiesAt);
  }
  for (let place = 0; place < items.length; place++) {
    const at = laneOf(place);
    itemSlopes[2 * items[place]!] = 2 * rows[at + 3 * LANES]!;
    itemSlopes[2 * items[place]! + 1] = -2 * rows[at]! * rows[at + 2 * LANES]!;
  }
  for (let student = 0, at = 0; student < theta.length; student++, at += LANES) {
    abilitySlopes[student] =
      2 * (slopes[at]! + slopes[at + 1]! + slopes[at + 2]! + slopes[at + 3]!);
  }
}
