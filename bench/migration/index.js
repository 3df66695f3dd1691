// Times the migration of a million responses from format 1, and kills it once on the way.
import { setTimeout as sleep } from 'node:timers/promises';
import { database } from '#itemwise/plumbing/database';
import { newId } from '#itemwise/plumbing/ids';
import { migrate } from '#itemwise/store/migrations/run';
import { folderOf, readFixture } from '../../tests/fixture/stored-data.js';
import { spawnItemwise } from '../../tests/support/command-process.js';
import { openDatabase } from '../../tests/support/database.js';

const [ATTEMPTS, QUESTIONS, BATCH] = [50_000, 20, 1000];
const { collections, secret } = readFixture(folderOf(1));
const attempts = () => database().collection('attempts');

async function load() {
  for (const one of await database().collections()) await one.deleteMany();
  for (const [name, records] of collections) await database().collection(name).insertMany(records);
  const [model] = collections.get('attempts');
  const shown = Array.from({ length: QUESTIONS }, () => ({ ...model.shown[0], itemId: newId() }));
  const history = shown.map(({ itemId, keyId }) => ({ itemId, optionId: keyId, chosenAt: 1 }));
  const choices = Object.fromEntries(history.map((choice) => [choice.itemId, choice]));
  const attempt = () => ({ ...model, _id: undefined, id: newId(), shown, choices, history });
  for (let made = 0; made < ATTEMPTS; made += BATCH)
    await attempts().insertMany(Array.from({ length: BATCH }, attempt));
}

export async function run(figure) {
  const { env, close } = await openDatabase({ ITEMWISE_SECRET: secret });
  const converted = () => attempts().countDocuments({ [`shown.${QUESTIONS - 1}.kind`]: 'single' });
  try {
    await load();
    const start = performance.now();
    await migrate();
    figure('a million responses', (performance.now() - start) / 1000, { unit: ' s' });

    await load();
    const killed = spawnItemwise(['institutions'], env);
    while ((await converted()) < ATTEMPTS / 5) await sleep(100);
    await killed.stop('SIGKILL');
    figure('attempts converted when killed', await converted(), { atMost: ATTEMPTS - 1 });
    await migrate();
    figure('attempts converted after running again', await converted(), { atLeast: ATTEMPTS });
  } finally {
    await close();
  }
}
