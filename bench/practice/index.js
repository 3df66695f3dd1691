// Practice and the students page. Name sections to run only those: `practice choice step`.
import { range } from '#itemwise/psychometrics/arithmetic';
import { FIRST_SEED, practiceWorld } from './world.js';

const BANKS = 10;
let worlds;
const allWorlds = () => (worlds ??= range(BANKS).map((at) => practiceWorld(FIRST_SEED + at)));

const SECTIONS = {
  choice: async (figure) => (await import('./choice.js')).run(figure, allWorlds()),
  step: async (figure) => (await import('./step.js')).run(figure),
  weak: async (figure) => (await import('./verdicts.js')).weak(figure),
  falling: async (figure) => (await import('./verdicts.js')).falling(figure),
  pages: async (figure) => (await import('./class-pages.js')).run(figure),
};

export async function run(figure, named) {
  const unknown = named.find((name) => !(name in SECTIONS));
  if (unknown) throw new Error(`The sections are ${Object.keys(SECTIONS).join(', ')}.`);
  for (const name of named.length > 0 ? named : Object.keys(SECTIONS)) await SECTIONS[name](figure);
}
