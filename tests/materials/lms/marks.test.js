import assert from 'node:assert/strict';
import { test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { storedDocuments } from '#itemwise/store/materials';
import { materialConversions } from '#itemwise/store/migrations/format-2/materials';
import { readOutdatedAgain } from '#itemwise/workflows/materials/pull';
import { saved } from '../fixtures.js';
import { newCourse, prose, useSite } from './site.js';

const site = useSite('moodle');
const storedText = async (actor) => JSON.stringify(await storedDocuments(actor));

test('the page names what was not read, and the marked sentence is not stored', async () => {
  const { actor, add, upload, open, pull } = await newCourse(site.moodle);
  const body = () => `\\section{Speech} ${prose()} It lasts \\between{10}{20} seconds.`;
  add('pulled.tex', { body: body() });
  assert.match((await upload([['sent.tex', body()]])).html, /Read 1 file, 1 of them only in part/);
  assert.equal((await pull()).documents.length, 2);
  const { text } = await open('/materials');
  assert.match(text, /pulled\.tex \(in part\) ?: Some TeX commands are not known \(Speech\)/);
  assert.match(text, /sent\.tex \(in part\) ?: Some TeX commands/);
  assert.doesNotMatch(await storedText(actor), /It lasts/);
});

test('text of format 1 is read again when next used, or the page asks for the upload', async () => {
  const { actor, add, upload, open, pull } = await newCourse(site.moodle);
  add('sound.tex', { body: saved('sound.tex')['sound.tex'].toString() });
  await upload([['notes.md', prose()]]);
  const paths = (await pull()).documents.map(({ path }) => path);
  const { courseId } = actor;
  async function makeOld() {
    const passages = [{ locator: 'Sound', text: 'Speech lasts from 1020 in this trial.' }];
    await database()
      .collection('documents')
      .updateOne({ courseId, path: paths[0] }, { $set: { passages } });
    await database()
      .collection('materials')
      .updateMany({ courseId }, { $unset: { readerVersion: 1 } });
    for (const convert of materialConversions) await convert();
    assert.match(await storedText(actor), /1020/);
  }
  for (const use of [() => pull(), () => readOutdatedAgain(actor, paths)]) {
    await makeOld();
    await use();
    assert.match(await storedText(actor), /10 s to 20 s/);
  }
  assert.match(
    (await open('/materials')).text,
    /notes\.md ?: Read by an earlier version.*Upload it again/,
  );
});
