// npm run bench -- calibration [parts] [--seed n]
//
// A part is a data set to fit beside Stan, mirt and TAM (a stored one, or class-N, lecture-N or
// study-N for simulator seed N), `coverage`, `analysis` or its quick part `advice`,
// `reading`, `matrix`, or an institution for
// the nightly job (`campus` or the smaller `college`, either with `-pretest`). With none, over a
// CPU hour.
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';

const STORED = ['class-1', 'lecture-1', 'lsat7', 'sat12', 'timss07', 'study-1'];

export async function run(figure, args) {
  const options = { seed: { type: 'string' } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const seed = Number(values.seed ?? randomInt(2, 1e6));
  const fresh = ['class', 'lecture', 'study'].map((preset) => `${preset}-${seed}`);
  const everything = [
    ...STORED,
    ...fresh,
    'coverage',
    'analysis',
    'reading',
    'matrix',
    'campus',
    'college-pretest',
  ];
  console.log(`Fresh data come from --seed ${seed}.`);
  for (const part of positionals.length > 0 ? positionals : everything) {
    if (part === 'analysis') await (await import('./analysis.js')).run(figure);
    else if (part === 'advice') (await import('./analysis.js')).runAdvice(figure);
    else if (part === 'reading') await (await import('./reading.js')).measureReading(figure);
    else if (part === 'matrix') await (await import('./matrix.js')).checkMatrix(figure);
    else if (part === 'coverage')
      await (await import('./coverage.js')).measureCoverage(figure, seed);
    else if (/^(campus|college)(-pretest)?$/.test(part)) {
      await (await import('./nights.js')).measureNights(figure, part, seed);
    } else if (STORED.includes(part) || /^(class|lecture|study)-\d+$/.test(part)) {
      await (await import('./peers.js')).comparePeers(figure, part);
    } else throw new Error(`There is no part "${part}". Try: ${everything.join(' ')}.`);
  }
}
