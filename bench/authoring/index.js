// `npm run bench -- authoring [section ...] [--count 10] [--planted 20] [--course folder]`
import { parseArgs } from 'node:util';

const SECTIONS = ['materials', 'answerer', 'definitions', 'loop', 'model'];

export async function run(figure, args) {
  const { positionals, values } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      count: { type: 'string', default: '10' },
      planted: { type: 'string', default: '20' },
      course: { type: 'string' },
    },
  });
  const [count, planted] = [Number(values.count), Number(values.planted)];
  const unknown = positionals.some((name) => !SECTIONS.includes(name));
  if (unknown || ![count, planted].every((size) => Number.isInteger(size) && size >= 0)) {
    console.error(
      `Usage: npm run bench -- authoring [${SECTIONS.join('] [')}] [--count n] [--planted n] [--course folder]`,
    );
    process.exit(2);
  }
  for (const name of positionals.length > 0 ? positionals : SECTIONS) {
    console.log(`\n${name}`);
    const section = await import(`./${name}.js`);
    await section.run(figure, { count, planted, course: values.course });
  }
}
