import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

/** What is logged for an error, given as source text in which SECRET stands for a student's data. */
function logged(source) {
  const script = `
    import { log } from '#itemwise/plumbing/log';
    const SECRET = 'Ada Lovelace';
    try { ${source} } catch (err) { log.error({ err }, 'Failed'); }`;
  const options = { cwd: new URL('.', import.meta.url), encoding: 'utf8' };
  const { stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], options);
  assert.doesNotMatch(stderr, /Lovelace/);
  return JSON.parse(stderr).err;
}

test("an error's message, fields and causes are reduced to their kinds and places", () => {
  const { type, code, stack, cause } = logged(`
    const cause = Object.assign(new RangeError(SECRET), { status: 502, code: SECRET, body: SECRET });
    throw Object.assign(new Error(SECRET, { cause }), { code: 11000, keyValue: { name: SECRET } });`);
  assert.deepEqual([type, code, cause.type, cause.status], ['Error', 11000, 'RangeError', 502]);
  assert.match(stack[0], /^at .*:\d+:\d+$/);
});

test('text cannot pass as a stack frame, a thrown value or an endless cause', () => {
  logged('throw new Error(`x\\n    at ${SECRET}:1:1`)');
  logged('throw { name: SECRET }');
  logged('const error = new Error(SECRET); error.cause = error; throw error');
  assert.equal(logged('JSON.parse(SECRET)').type, 'SyntaxError');
});
