import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listCanvasCourse } from '#itemwise/lms/content/canvas/course';

async function lockedIn(module) {
  const files = ['1', '2', '3'].map((id) => ({ id, display_name: `${id}.pdf` }));
  const items = files.map(({ id }) => ({ id, content_id: id, type: 'File', title: id }));
  items[1].completion_requirement = { type: 'must_view' };
  const lists = { files, modules: [{ id: '9', name: 'Week 1', items, ...module }] };
  const api = {
    get: async () => ({}),
    list: async (path, row) =>
      (lists[path.split(/\W/)[2]] ?? []).map((record) => row.parse(record)),
  };
  const { entries } = await listCanvasCourse(api, { apiId: '7' }, 1000);
  return entries.slice(0, 3).map(({ availability }) => availability.locked);
}

test('in a sequential Canvas module, what follows a requirement is locked', async () => {
  assert.deepEqual(await lockedIn({ require_sequential_progress: true }), [false, false, true]);
  assert.deepEqual(await lockedIn({}), [false, false, false]);
});
