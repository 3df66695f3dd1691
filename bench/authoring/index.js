// `npm run bench -- authoring [section ...] [--count 10] [--planted 20] [--tokens n]
// [--course folder]`. The sizes are for the `model` section, and --tokens caps its quiz.
import { parseArgs } from 'node:util';

const SECTIONS = ['materials', 'answerer', 'definitions', 'loop', 'model'];

export async function run(figure, args) {
  const { positionals, values } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      count: { type: 'string', default: '10' },
      planted: { type: 'string', default: '20' },
      tokens: { type: 'string', default: '500000' },
      course: { type: 'string' },
    },
  });
  const [count, planted, tokens] = [values.count, values.planted, values.tokens].map(Number);
  const unknown = positionals.some((name) => !SECTIONS.includes(name));
  if (unknown || ![count, planted, tokens].every((size) => Number.isInteger(size) && size >= 0)) {
    console.error(
      `Usage: npm run bench -- authoring [${SECTIONS.join('] [')}] [--count n] [--planted n] [--tokens n] [--course folder]`,
    );
    process.exit(2);
  }
  for (const name of positionals.length > 0 ? positionals : SECTIONS) {
    console.log(`\n${name}`);
    const section = await import(`./${name}.js`);
    await section.run(figure, { count, planted, tokens, course: values.course });
  }
}
