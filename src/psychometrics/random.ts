/** The state of a xoshiro128** generator. It is plain data, so it can pass between threads. */
export type Generator = Int32Array;

/** One seed gives many unrelated streams, such as one for each chain. */
export function createGenerator(seed: number, stream = 0): Generator {
  const generator = Int32Array.of(seed, seed / 2 ** 32, stream, 0x9e3779b9);
  for (let round = 0; round < 16; round++) {
    const mixed = Math.imul(generator[round & 3]! ^ generator[(round + 3) & 3]!, 0x21f0aaad);
    generator[round & 3] = (mixed ^ (mixed >>> 15)) + round;
  }
  return generator;
}

function nextInt32(generator: Generator): number {
  const first = generator[0]!;
  const second = generator[1]!;
  const third = generator[2]! ^ first;
  const fourth = generator[3]! ^ second;
  generator[0] = first ^ fourth;
  generator[1] = second ^ third;
  generator[2] = third ^ (second << 9);
  generator[3] = (fourth << 11) | (fourth >>> 21);
  const scrambled = Math.imul(second, 5);
  return Math.imul((scrambled << 7) | (scrambled >>> 25), 9);
}

/** Uniform on (0, 1), never either end. */
export function uniform(generator: Generator): number {
  return (nextInt32(generator) + 2147483648.5) / 4294967296;
}

// The ziggurat of Marsaglia and Tsang (2000): layers of equal area under the normal curve.
const LAYERS = 128;
const TAIL_START = 3.442619855899;
const LAYER_AREA = 9.91256303526217e-3;
const bell = (x: number): number => Math.exp(-0.5 * x * x);
const EDGES = new Float64Array(LAYERS + 1);
EDGES.set([LAYER_AREA / bell(TAIL_START), TAIL_START]);
for (let layer = 2; layer < LAYERS; layer++) {
  const below = EDGES[layer - 1]!;
  EDGES[layer] = Math.sqrt(-2 * Math.log(LAYER_AREA / below + bell(below)));
}

/** Standard normal. */
export function normal(generator: Generator): number {
  const bits = nextInt32(generator);
  const layer = bits & (LAYERS - 1);
  const x = (((bits >> 7) + 0.5) / 2 ** 24) * EDGES[layer]!;
  return Math.abs(x) < EDGES[layer + 1]! ? x : normalAtEdge(generator, layer, x);
}

function normalAtEdge(generator: Generator, layer: number, x: number): number {
  if (layer > 0) {
    const floor = bell(EDGES[layer]!);
    const height = floor + uniform(generator) * (bell(EDGES[layer + 1]!) - floor);
    return height < bell(x) ? x : normal(generator);
  }
  for (;;) {
    const excess = -Math.log(uniform(generator)) / TAIL_START;
    if (uniform(generator) < bell(excess)) return Math.sign(x) * (TAIL_START + excess);
  }
}
