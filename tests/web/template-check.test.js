import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../support/cli.js';

const CHECK = fileURLToPath(new URL('../../config/templates/check.js', import.meta.url));

const PROJECT = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es5"], "types": [] } }',
  'src/web/frame.ts': 'export interface Frame { base?: string }',
  'src/web/page.ts': `
    declare const rows: { name: string; grade: { points: number } | null }[];
    declare const untyped: object;
    export const page: { view: string } = { view: 'page', data: { title: '', rows, untyped } };`,
  'views/layout.hbs': '{{title}} {{{content}}}',
  'views/partials/row.hbs': '{{label}} {{#with grade}}{{points}} {{marks}}{{/with}}',
  'views/page.hbs': [
    '{{#each rows}}{{name}} {{../title}} {{@root.base}} {{> row label=name}}{{/each}}',
    '{{#each rows}}{{title}}{{/each}}',
    '{{#if renamed}}{{/if}}',
    '{{untyped.field}}',
  ].join('\n'),
  'views/forgotten.hbs': '',
};

test('the template check names each input that the data lacks, and no other', () => {
  const cwd = scratchFolder();
  for (const [path, text] of Object.entries(PROJECT)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const { status, stderr } = spawnSync(process.execPath, [CHECK], { cwd, encoding: 'utf8' });
  assert.deepEqual(stderr.trim().split('\n'), [
    'views/forgotten.hbs is never rendered',
    'views/page.hbs:2:17 has no input "title" in page',
    'views/page.hbs:3:7 has no input "renamed"',
    'views/page.hbs:4:3 has no input "untyped.field" in page',
    'views/partials/row.hbs:1:39 has no input "marks" in page',
  ]);
  assert.equal(status, 1);
});
