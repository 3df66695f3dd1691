// The reference data sets, and fresh ones from the reference simulator.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'csv-parse/sync';
import { scratchFolder } from '../../tests/support/cli.js';
import { sharedPath } from '../../tests/support/shared.js';
import { simulateMarks } from '../../tests/support/simulate.js';
import { withPeers } from './peers-install.js';

const rowsOf = (folder, file) => parse(readFileSync(join(folder, file)), { columns: true });

let scratch;
export const newFolder = () => mkdtempSync(join((scratch ??= scratchFolder()), 'set-'));

/** The folder of a stored set, or of one simulated now from a name such as `study-7`. */
export function folderOf(name) {
  if (existsSync(sharedPath(`irt/data/${name}`))) return sharedPath(`irt/data/${name}`);
  const folder = newFolder();
  const [preset, seed] = name.split('-');
  if (preset === 'marks')
    writeSet(folder, simulateMarks(Number(seed), { students: 400, items: 20 }));
  else if (preset === 'timss11') {
    const script = fileURLToPath(new URL('timss11.R', import.meta.url));
    execFileSync(...withPeers('Rscript', script, join(folder, 'responses.csv')));
  } else execFileSync(process.execPath, [sharedPath('irt/simulate.mjs'), preset, seed, folder]);
  return folder;
}

function writeSet(folder, { responses: { student, item, credit } }) {
  const rows = Array.from(
    credit,
    (share, at) => `s${student[at]},i${item[at]},${share.toFixed(4)}\n`,
  );
  writeFileSync(join(folder, 'responses.csv'), `student,item,correct\n${rows.join('')}`);
}

/** `{ responses, itemIds }`, and for a simulated set `truth: { a, b }` beside the items. */
export function readSet(folder) {
  const rows = rowsOf(folder, 'responses.csv');
  const numbered = (column) => {
    const ids = [...new Set(rows.map((row) => row[column]))].sort();
    const numbers = new Map(ids.map((id, at) => [id, at]));
    return [ids, Int32Array.from(rows, (row) => numbers.get(row[column]))];
  };
  const [[studentIds, student], [itemIds, item]] = [numbered('student'), numbered('item')];
  const credit = Float32Array.from(rows, (row) => row.correct);
  const correct = Uint8Array.from(credit);
  const counts = { studentCount: studentIds.length, itemCount: itemIds.length };
  const set = { itemIds, responses: { ...counts, student, item, correct } };
  if (credit.some((share) => share % 1 > 0)) set.responses.credit = credit;
  if (!existsSync(join(folder, 'truth.csv'))) return set;
  const truths = new Map(rowsOf(folder, 'truth.csv').map((row) => [row.id, row]));
  const column = (name) => itemIds.map((id) => Number(truths.get(id)[name]));
  return { ...set, truth: { a: column('a'), b: column('b') } };
}
