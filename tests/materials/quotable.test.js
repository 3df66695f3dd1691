import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { quotable } from '#itemwise/materials/quotable';
import { findQuote } from '#itemwise/materials/search';
import { itemwise, scratchFolder } from '../support/cli.js';

const documentOf = (path, text) => ({
  path,
  passages: [{ locator: 'a', text }],
  notices: ['Lost.'],
});

test('a marked sentence or row is withheld, and no quotation spans its place', () => {
  const text = '- Ice floats. It is 9�1 dense. Snow melts.\n\n| a | b |\n| --- | --- |\n| 1 | 2� |';
  const { documents, skipped } = quotable({
    documents: [documentOf('a.pdf', text), documentOf('b.pdf', 'All � doubtful.')],
    skipped: [],
  });
  assert.deepEqual(documents, [
    documentOf('a.pdf', '- Ice floats. [�]. Snow melts.\n\n| a | b |\n| --- | --- |\n| [�]. |'),
  ]);
  assert.deepEqual(skipped, [{ path: 'b.pdf', reason: 'Lost.' }]);
  assert.equal(findQuote(documents, 'Snow melts.').quote, 'Snow melts.');
  assert.equal(findQuote(documents, 'Ice floats. Snow melts.'), null);
});

test('the writer asks nothing of a marked sentence, and extract says why', async () => {
  const facts = {
    moraine: 'a ridge of debris that a glacier leaves at its edge',
    drumlin: 'a long hill of clay that is shaped by moving ice',
    cirque: 'a steep hollow at the head of a mountain valley',
    fjord: 'a deep inlet of the sea between high cliffs',
    crevasse: 'a deep crack that opens in the surface of an ice sheet',
    esker: 'a winding bank of gravel laid down by meltwater over DEPTH metres',
  };
  const source = Object.entries(facts)
    .map(([term, fact]) => `The \\textbf{${term}} is ${fact}.`)
    .join('\n\n');
  const file = join(scratchFolder(), 'ice.tex');
  const quiz = async (depth) => {
    writeFileSync(file, source.replace('DEPTH', depth));
    return (await itemwise(['generate', file, '--count', '6', '--json'])).stdout;
  };
  assert.match(await quiz('ten'), /meltwater/);
  const marked = await quiz('\\between{10}{20}');
  assert.match(marked, /glacier|cliffs|clay/);
  assert.doesNotMatch(marked, /meltwater|�/);
  const [document] = JSON.parse((await itemwise(['extract', file, '--json'])).stdout).documents;
  assert.match(document.notices[0], /TeX commands are not known/);
  assert.equal(document.notice, document.notices[0]);
});
