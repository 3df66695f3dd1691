// One fit in a cold process: loading the code, starting threads and diagnostics all count.
import { cpuSeconds } from '../cpu.js';
import { readSet } from './sets.js';

const [folder, seed] = process.argv.slice(2);
const { responses } = readSet(folder);
const start = process.cpuUsage();
const { fitModel } = await import('#itemwise/psychometrics/sampler/fit-model');
const { items, diagnostics } = await fitModel(responses, { seed: Number(seed) });
const cpu = cpuSeconds(process.cpuUsage(start));
process.send({ items, diagnostics, cpu }, () => process.disconnect());
