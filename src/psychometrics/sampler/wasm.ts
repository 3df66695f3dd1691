// The few WebAssembly instructions that quad-slopes.ts needs, each a function from its operands'
// code to its own. The numbers are those of the specification's binary format, version 2.0.

export type Code = number[];

/** LEB128 of a number that is not negative, in the form that reads the same signed or unsigned. */
const leb = (value: number): Code =>
  value < 64 ? [value] : [(value & 127) | 128, ...leb(value >>> 7)];
const sized = (code: Code): Code => [...leb(code.length), ...code];

const instruction =
  (...opcode: Code) =>
  (...operands: Code[]): Code => [...operands.flat(), ...opcode];
const vector = (opcode: number, ...immediates: Code): ReturnType<typeof instruction> =>
  instruction(0xfd, ...leb(opcode), ...immediates);

export const get = (local: number): Code => [0x20, local];
export const set = (local: number, value: Code): Code => [...value, 0x21, local];

export const i32 = {
  of: (value: number): Code => [0x41, ...leb(value)],
  load: instruction(0x28, 0, 0),
  atLeast: instruction(0x4f),
  add: instruction(0x6a),
  and: instruction(0x71),
  shiftLeft: instruction(0x74),
  shiftRight: instruction(0x76),
};

/** Four single-precision numbers at once. */
export const f32x4 = {
  of: (value: number): Code => vector(19)([0x43, ...new Uint8Array(Float32Array.of(value).buffer)]),
  load: (address: Code, offset = 0): Code => vector(0, 0, ...leb(offset))(address),
  /** Puts one number in every lane. */
  loadOne: (address: Code, offset = 0): Code => vector(9, 0, ...leb(offset))(address),
  store: (address: Code, offset: number, value: Code): Code =>
    vector(11, 0, ...leb(offset))(address, value),
  add: vector(228),
  sub: vector(229),
  mul: vector(230),
  div: vector(231),
  min: vector(234),
  max: vector(235),
};

export function until(isDone: Code, ...body: Code[]): Code {
  const [block, loop, leaveIf, repeat, end] = [[2, 0x40], [3, 0x40], [0x0d, 1], [0x0c, 0], [0x0b]];
  return [block, loop, isDone, leaveIf, ...body, repeat, end, end].flat();
}

export interface Compiled {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  run(...parameters: number[]): void;
}

/** Node has it, but only the browser's type definitions declare it. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Compiled };
};

/** One function with its own memory. Locals are numbered in the order of these three counts. */
export function compile(
  { parameters, integers, vectors }: Record<'parameters' | 'integers' | 'vectors', number>,
  ...body: Code[]
): Compiled {
  const [I32, V128] = [0x7f, 0x7b];
  const name = (text: string): Code => sized([...new TextEncoder().encode(text)]);
  const section = (id: number, ...entries: Code[]): Code => [
    id,
    ...sized([entries.length, ...entries.flat()]),
  ];
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = section(1, [0x60, ...sized(Array<number>(parameters).fill(I32)), 0]);
  const functions = section(3, [0]);
  const memories = section(5, [0, 1]);
  const exports = section(7, [...name('run'), 0, 0], [...name('memory'), 2, 0]);
  const code = section(10, sized([2, integers, I32, vectors, V128, ...body.flat(), 0x0b]));
  const bytes = Uint8Array.from([header, types, functions, memories, exports, code].flat());
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
}
