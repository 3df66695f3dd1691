// The web process alone, which tells its parent how much CPU it has used.
import { connectDatabase } from '#itemwise/plumbing/database';
import { configure } from '#itemwise/plumbing/settings';
import { migrate } from '#itemwise/store/migrations/run';
import { listen } from '#itemwise/web/listen';

configure(process.env);
await connectDatabase(process.env.MONGODB_URI);
await migrate();
await listen();
process.on('message', () => process.send(process.cpuUsage()));
process.on('disconnect', () => process.exit());
process.send('ready');
