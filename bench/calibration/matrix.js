// Whether mirt reads an exported response matrix, and whether Itemwise reads it back the same.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'csv-parse/sync';
import { itemwise } from '../../tests/support/cli.js';
import { withPeers } from './peers-install.js';
import { folderOf, newFolder } from './sets.js';

const SCRIPT = fileURLToPath(new URL('matrix.R', import.meta.url));

const analysed = async (...args) =>
  JSON.parse((await itemwise(['analyze', ...args, '--json', '--seed', '1'])).stdout).items;

export async function checkMatrix(figure) {
  for (const name of ['sat12', 'timss07']) {
    const [folder, matrix] = [folderOf(name), join(newFolder(), 'matrix.csv')];
    const original = await analysed(join(folder, 'responses.csv'), '--matrix', matrix);
    const output = execFileSync(...withPeers('Rscript', SCRIPT, matrix), { stdio: 'pipe' });
    const found = new Map(parse(output).map(([item, a, b]) => [item, { a, b }]));
    const { items } = JSON.parse(readFileSync(join(folder, 'mirt.json'), 'utf8'));
    const gaps = items.flatMap(({ item, a, b }) => [a - found.get(item).a, b - found.get(item).b]);
    const worst = Math.max(...gaps.map(Math.abs));
    figure(`${name}: worst gap of mirt on the matrix to mirt on the source`, worst, {
      atMost: 0.01,
    });
    const readBack = await analysed(matrix);
    // A matrix has no booklets, so what is worked out within each is compared only for one quiz.
    const figures = (item) => (name === 'sat12' ? item : [item.item, item.n, item.a, item.b]);
    const differing = original.filter(
      (item, at) => !isDeepStrictEqual(figures(item), figures(readBack[at])),
    );
    figure(`${name}: items whose figures differ when read back`, differing.length, { atMost: 0 });
  }
}
