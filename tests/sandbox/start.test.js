import assert from 'node:assert/strict';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { startMongod } from '#itemwise/plumbing/mongod';
import { startSandbox } from '#itemwise/sandbox/index';
import { scratchFolder } from '../support/cli.js';
import { practice, send } from './practice-tool.js';

function courseFolder() {
  const folder = join(scratchFolder(), 'My course');
  mkdirSync(join(folder, 'week 10'), { recursive: true });
  mkdirSync(join(folder, 'week 2', 'extra'), { recursive: true });
  for (const name of [
    'plan.md',
    '.secret',
    'week 10/c.txt',
    'week 2/a.txt',
    'week 2/extra/b.txt',
  ]) {
    writeFileSync(join(folder, name), `About ${name}`);
  }
  writeFileSync(join(folder, '..', 'outside.txt'), 'Not part of the course');
  symlinkSync(join(folder, '..', 'outside.txt'), join(folder, 'link.txt'));
  return folder;
}

test('a folder becomes the first course, and its files are read when asked for', async (t) => {
  const folder = courseFolder();
  const { lms, instructor, close } = await practice('canvas', { courseFolder: folder });
  t.after(close);
  const [course] = lms.courses;
  const names = (records) => records.map(({ name }) => name);
  assert.equal(course.title, 'My course');
  assert.deepEqual(names(course.sections), ['Course files', 'week 2', 'week 2 / extra', 'week 10']);
  assert.deepEqual(names(course.contents), ['plan.md', 'a.txt', 'b.txt', 'c.txt']);
  const download = () =>
    send(`${lms.pageUrl(instructor, course)}/contents/${course.contents[0].id}`);
  writeFileSync(join(folder, 'plan.md'), 'Changed');
  assert.equal((await download()).text, 'Changed');
  rmSync(join(folder, 'plan.md'));
  assert.equal((await download()).status, 404);
  await assert.rejects(
    startSandbox({ kind: 'canvas', courseFolder: join(folder, 'missing') }),
    /Cannot make a course of .*missing/,
  );
});

test("Canvas's shared host keeps its address over a restart", async (t) => {
  const mongod = await startMongod(scratchFolder());
  t.after(() => mongod.stop());
  const tokenUrl = async () => {
    const { install, close } = await practice('canvas', { mongoUri: mongod.uriOf('itemwise') });
    await close();
    return install.tokenUrl;
  };
  assert.equal(await tokenUrl(), await tokenUrl());
});

test('keys, registrations, files and grades survive a restart', async (t) => {
  const mongod = await startMongod(scratchFolder());
  t.after(() => mongod.stop());
  const options = { mongoUri: mongod.uriOf('itemwise'), courseFolder: courseFolder() };
  const facts = async ({ lms, install }) => [
    [install.clientId, install.deploymentId, install.serviceToken],
    (await send(install.jwksUrl)).body,
    lms.courses.map(({ id, activities }) => [id, activities.length]),
    lms.courses[0].contents.filter(({ name }) => name !== 'new.txt').map(({ id }) => id),
  ];
  const first = await practice('moodle', options);
  const url = `${first.tool.url}/launch?quiz=1`;
  first.lms.setGrade(
    first.lms.addActivity(first.course, { title: 'Quiz', points: 9, url }),
    first.students[3],
    7,
  );
  const before = await facts(first);
  await first.close();

  writeFileSync(join(options.courseFolder, 'week 2', 'new.txt'), 'New');
  const second = await practice('moodle', options);
  try {
    const quiz = second.course.activities.at(-1);
    assert.deepEqual(await facts(second), before);
    assert.equal(second.lms.grade(quiz, second.students[3]).score, 7);
    assert.equal(quiz.url, `${second.tool.url}/launch?quiz=1`);
    assert.equal(second.lms.courses[0].contents.length, 5);
  } finally {
    await second.close();
  }
});

test('other hosts, and forms from other sites, are refused', async (t) => {
  const { lms, course, instructor, close } = await practice('canvas');
  t.after(close);
  const reply = await new Promise((resolve) =>
    get(lms.url, { headers: { host: 'other.invalid' } }, resolve),
  );
  assert.equal(reply.resume().statusCode, 421);
  const headers = { origin: 'https://other.invalid' };
  const copy = await send(`${lms.pageUrl(instructor, course)}/copy`, { method: 'POST', headers });
  assert.deepEqual([copy.status, lms.courses.length], [403, 2]);
});
