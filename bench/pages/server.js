// The web process alone, which tells its parent what it has spent since it was last asked.
import { loadMathjs } from '#itemwise/domain/kinds/formula';
import { connectDatabase } from '#itemwise/plumbing/database';
import { configure } from '#itemwise/plumbing/settings';
import { migrate } from '#itemwise/store/migrations/run';
import { listen } from '#itemwise/web/listen';
import { warmUp } from '#itemwise/web/warm-up';
import { watchCost } from '../cost.js';

configure(process.env);
await connectDatabase(process.env.MONGODB_URI);
// As `itemwise serve` does before it listens.
await migrate();
loadMathjs();
await warmUp();
await listen();
let spent = watchCost();
process.on('message', () => {
  process.send(spent());
  spent = watchCost();
});
process.on('disconnect', () => process.exit());
process.send('ready');
