// npm run bench -- calibration [parts] [--seed n] [--chains n]
//
// docs/calibration.md lists the parts. With none, it takes about two CPU hours.
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';

const STORED = ['class-1', 'lecture-1', 'lsat7', 'sat12', 'timss07', 'timss11', 'study-1'];

export async function run(figure, args) {
  const options = { seed: { type: 'string' }, chains: { type: 'string', default: '4' } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const seed = Number(values.seed ?? randomInt(2, 1e6));
  const chains = Number(values.chains);
  const fresh = ['class', 'lecture', 'marks'].map((preset) => `${preset}-${seed}`);
  const everything = [
    ...STORED,
    ...fresh,
    'studies',
    'coverage',
    'marks-coverage',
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
    else if (part === 'reference') (await import('./reference.js')).recordReference();
    else if (part === 'studies') (await import('./peers.js')).compareStudies(figure, seed, chains);
    else if (part === 'coverage')
      await (await import('./coverage.js')).measureCoverage(figure, seed);
    else if (part === 'marks-coverage')
      await (await import('./coverage.js')).measureMarksCoverage(figure, seed);
    else if (/^(campus|college)(-pretest)?$/.test(part)) {
      await (await import('./nights.js')).measureNights(figure, part, seed);
    } else if (STORED.includes(part) || /^(class|lecture|study|marks)-\d+$/.test(part)) {
      (await import('./peers.js')).comparePeers(figure, part, { chains });
    } else throw new Error(`There is no part "${part}". Try: ${everything.join(' ')}.`);
  }
}
