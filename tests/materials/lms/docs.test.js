import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  CANVAS_SCOPES,
  MOODLE_CAPABILITIES,
  MOODLE_FUNCTIONS,
} from '#itemwise/lms/content/requirements';

test('the published scopes, functions and capabilities are the ones that Itemwise asks for', () => {
  const page = readFileSync(new URL('../../../docs/course-content.md', import.meta.url), 'utf8');
  const lists = [...page.matchAll(/```text\n(.*?)\n```/gs)].map(([, list]) => list.split('\n'));
  assert.deepEqual(lists, [CANVAS_SCOPES, MOODLE_FUNCTIONS, MOODLE_CAPABILITIES]);
});
