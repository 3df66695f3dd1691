// One night in a process that also serves pages, as `npm start` does.
import { workOnCalibration } from '#itemwise/jobs/calibrate';
import { connectDatabase, database, disconnectDatabase } from '#itemwise/plumbing/database';
import { startWorking, stopWorking } from '#itemwise/store/queue';
import { listen } from '#itemwise/web/listen';
import { runNight } from '../../tests/calibration/queue.js';
import { cpuSeconds } from '../cpu.js';

async function cpuWithDatabase() {
  const { extra_info: mongod } = await database().command({ serverStatus: 1 });
  const used = { user: mongod.user_time_us, system: mongod.system_time_us };
  return { own: cpuSeconds(process.cpuUsage()), database: cpuSeconds(used) };
}

await connectDatabase(process.env.MONGODB_URI);
const stopListening = await listen();
workOnCalibration();
await startWorking();
const before = await cpuWithDatabase();
await runNight(process.argv[2], Infinity);
const after = await cpuWithDatabase();
await Promise.all([stopWorking(), stopListening()]);
await disconnectDatabase();
const result = {
  cpu: after.own - before.own + after.database - before.database,
  databaseCpu: after.database - before.database,
  gigabytes: (process.resourceUsage().maxRSS * 1024) / 1e9,
};
process.send(result, () => process.disconnect());
