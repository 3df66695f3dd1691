// The worker alone. It tells its parent what it has spent, and which kinds of job it has yet to run.
import { Job } from 'agenda';
import { loadMathjs } from '#itemwise/domain/kinds/formula';
import { startWorker } from '#itemwise/jobs/worker';
import { connectDatabase } from '#itemwise/plumbing/database';
import { configure } from '#itemwise/plumbing/settings';
import { migrate } from '#itemwise/store/migrations/run';
import { watchCost } from '../cost.js';

const ran = new Set();
let kinds = [];
const { run } = Job.prototype;
Job.prototype.run = function () {
  ran.add(this.attrs.name);
  kinds = Object.keys(this.agenda.definitions);
  return run.call(this);
};

configure(process.env);
await connectDatabase(process.env.MONGODB_URI);
// As `itemwise worker` does before it starts.
await migrate();
loadMathjs();
const stop = await startWorker();
let spent = watchCost();
process.on('message', () => {
  process.send({ ...spent(), notRun: kinds.filter((kind) => !ran.has(kind)) });
  spent = watchCost();
});
process.on('disconnect', () => stop().then(() => process.exit()));
process.send('ready');
