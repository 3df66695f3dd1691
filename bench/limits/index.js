// Files made to exhaust a server, on each upload route and file command, under a cap of 1 GB.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BOMBS, swelling, UPLOADS, xlsxWith, zipWith } from '../../tests/security/bombs.js';
import { uploadOversized } from '../../tests/security/oversized.js';
import { scratchFolder } from '../../tests/support/cli.js';
import { baseOf } from '../../tests/support/quiz.js';
import { startStack } from '../../tests/support/stack.js';
import { upload } from '../../tests/support/upload.js';
import { CAP_MEGABYTES, measured, spawnCapped } from './capped.js';

const QUICK_SECONDS = 5;

const most = (runs, field) => Math.max(...runs.map((run) => run[field]));

function memory(figure, label, runs) {
  figure(`${label}, peak`, most(runs, 'megabytes'), { atMost: CAP_MEGABYTES, unit: ' MB' });
  figure(`${label}, each process's own peak added up`, most(runs, 'bound'), { unit: ' MB' });
}

const elements = (megabytes) => swelling(megabytes, { pattern: '<a/>' });

/** These keep within every stated size, so only reading them shows what they are. */
const JUST_INSIDE = {
  course: [
    ['full.zip', zipWith({ 'a.txt': swelling(83), 'b.txt': swelling(83), 'c.txt': swelling(83) })],
    ['half.zip', zipWith({ 'a.txt': swelling(90), 'b.txt': swelling(90) })],
    ['inner.zip', zipWith({ 'a.zip': swelling(99), 'b.zip': swelling(99) })],
    ['full.docx', zipWith({ 'word/document.xml': elements(49) })],
    ['noise.pdf', randomBytes(100 * 2 ** 20)],
  ],
  bank: [['full.zip', zipWith({ 'a.xml': elements(249) })]],
  table: [['full.xlsx', xlsxWith(swelling(249, { pattern: ' ' }))]],
};

const COMMANDS = [
  [['extract'], ['course']],
  [['generate'], ['course']],
  [['check'], ['bank', 'table']],
  [
    ['convert', '--to', 'jsonl'],
    ['bank', 'table'],
  ],
  [['analyze'], ['table']],
];

/** Runs `attempt(name, bytes)` on each file. It resolves to a measurement of whether it was refused. */
async function tryAll(figure, label, readers, attempt, oversized) {
  const tryEach = async (files) => {
    const runs = [];
    for (const [name, bytes] of readers.flatMap((reader) => files[reader])) {
      runs.push(await attempt(name, bytes));
      const { seconds, cpu, megabytes, result } = runs.at(-1);
      console.error(
        `  ${name}: ${result ? 'refused' : 'NOT REFUSED'}, ${seconds.toFixed(2)} s, ${cpu.toFixed(2)} s of CPU, ${Math.round(megabytes)} MB`,
      );
    }
    return runs;
  };
  const past = [await oversized(), ...(await tryEach(BOMBS))];
  const inside = await tryEach(JUST_INSIDE);
  const missed = [...past, ...inside].filter(({ result }) => !result).length;
  figure(`${label}: files of ${past.length + inside.length} not refused in words`, missed, {
    atMost: 0,
  });
  figure(`${label}: past a limit, most CPU`, most(past, 'cpu'), {
    atMost: QUICK_SECONDS,
    unit: ' s',
  });
  figure(`${label}: past a limit, longest wait`, most(past, 'seconds'), { unit: ' s' });
  memory(figure, `${label}: past a limit`, past);
  figure(`${label}: just inside the limits, most CPU`, most(inside, 'cpu'), { unit: ' s' });
  memory(figure, `${label}: just inside the limits`, inside);
}

async function pages(figure) {
  const stack = await startStack({ pages: false, worker: false });
  const server = spawnCapped(['serve'], { ...stack.env, LOG_LEVEL: 'warn' });
  server.stderr.pipe(process.stderr);
  try {
    await once(server.stdout, 'data');
    const lms = await stack.addLms('moodle');
    const home = await lms.launch({ person: lms.sample.instructor, course: lms.sample.course });
    const waits = [];
    /** Opens another page over and over while the upload lasts. Any failure of it ends the run. */
    const refused = (send, statuses = [413, 422]) =>
      measured(server, async () => {
        let replies;
        const sent = Promise.all([send()].flat()).then((all) => (replies = all));
        do {
          const began = performance.now();
          const page = await fetch(home.url);
          if (!(await page.text()).includes('Quizzes')) throw new Error(`Status ${page.status}.`);
          waits.push(performance.now() - began);
          await Promise.race([sent, new Promise((resume) => setTimeout(resume, 200))]);
        } while (!replies);
        return replies.every(({ status }) => statuses.includes(status));
      });
    for (const [path, readers] of Object.entries(UPLOADS)) {
      const url = baseOf(home) + path;
      const attempt = (name, bytes) => refused(() => upload(url, [[name, bytes]]));
      await tryAll(figure, path, readers, attempt, () => refused(() => uploadOversized(url)));
    }
    const url = `${baseOf(home)}/materials/upload`;
    const files = [JUST_INSIDE.course, JUST_INSIDE.course, JUST_INSIDE.course].flat();
    const crowd = await refused(() => files.map((file) => upload(url, [file])), [422, 429]);
    figure(`${files.length} of the worst at once, not refused`, Number(!crowd.result), {
      atMost: 0,
    });
    memory(figure, `${files.length} of the worst at once`, [crowd]);
    figure(`slowest of ${waits.length} pages served meanwhile`, Math.max(...waits), {
      unit: ' ms',
    });
  } finally {
    server.kill();
    await stack.close();
  }
}

async function commands(figure) {
  const folder = scratchFolder();
  for (const [[command, ...flags], readers] of COMMANDS) {
    const attempt = (name, bytes, size) => {
      const path = join(folder, name);
      writeFileSync(path, bytes);
      if (size) truncateSync(path, size);
      const child = spawnCapped([command, path, ...flags]);
      child.stdout.resume();
      return measured(child, async () => {
        const [said, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
        return status === 1 && /^itemwise: /m.test(said.join(''));
      });
    };
    const huge = readers.includes('course') ? 'huge.txt' : 'huge.csv';
    await tryAll(figure, command, readers, attempt, () => attempt(huge, '', 2 ** 32));
  }
}

export async function run(figure, sections) {
  for (const [name, section] of Object.entries({ pages, commands }))
    if (sections.length === 0 || sections.includes(name)) await section(figure);
}
