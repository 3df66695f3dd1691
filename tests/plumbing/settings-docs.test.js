import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { itemwise } from '../support/cli.js';

const rowsOf = (markdown) => markdown.match(/^\| `.*/gm).map((row) => row.replace(/ +/g, ' '));

test('docs/settings.md holds what `itemwise settings` prints', async () => {
  const page = readFileSync(new URL('../../docs/settings.md', import.meta.url), 'utf8');
  assert.deepEqual(rowsOf(page), rowsOf((await itemwise(['settings'])).stdout));
});
