import assert from 'node:assert/strict';
import { test } from 'node:test';

import { COOKING, documentOf, POETRY, writeChoices } from './materials.js';

const write = (documents, changes) => writeChoices(documents, changes).items;
const from = (...lines) => write([documentOf('week 4.md', lines.join('\n'))]);
const conceptsOf = (items) => items.map(({ concept }) => concept.toLowerCase()).sort();

const IDEAS = [
  'Absolutism is the doctrine that a monarch holds unlimited power and answers only to God.',
  'Mercantilism is an economic policy that seeks national wealth by exporting more than is imported.',
  'Physiocracy is the theory that all wealth comes from agriculture.',
  'The belief that a creator made the world but does not intervene in it is called deism.',
].join(' ');

test('a reminder above plain prose does not hide the lecture', () => {
  assert.deepEqual(conceptsOf(from('Essays are due Friday.', IDEAS)), [
    'absolutism',
    'deism',
    'mercantilism',
    'physiocracy',
  ]);
});

const CONDITIONING = [
  '- Positive reinforcement – adding a pleasant stimulus to increase a behaviour',
  '- Negative reinforcement – removing an unpleasant stimulus to increase a behaviour',
  '- Positive punishment – adding an unpleasant stimulus to decrease a behaviour',
  '- Negative punishment – removing a pleasant stimulus to decrease a behaviour',
];

test('terse bullets that are built alike are each other’s wrong options', () => {
  const items = from(...CONDITIONING);
  assert.equal(items.length, 4);
  for (const { options } of items)
    assert.deepEqual(options.map((option) => option.toLowerCase()).sort(), conceptsOf(items));
});

test('reads a term in bold with its meaning in a bullet under it', () => {
  const items = from(
    COOKING.passages[0].text,
    '- **Basting**',
    '  - spooning hot fat over a joint as it roasts',
  );
  assert.ok(conceptsOf(items).includes('basting'));
});

const STRUCTURES = [
  '| --- | --- |',
  '| Stack | A collection in which the last element added is the first removed |',
  '| Queue | A collection in which elements leave in the order they arrived |',
  '| Hash table | A structure that maps keys to slots by computing a number from each key |',
  '| Linked list | A sequence of nodes in which each node points to the next |',
];

test('reads a table of terms under its usual headers, and no other table', () => {
  for (const header of ['| Name | What it means |', '| Term | Description |'])
    assert.equal(from(header, ...STRUCTURES).length, 4, header);
  assert.deepEqual(from('| Project | Description |', ...STRUCTURES), []);
});

test('a term that must borrow a wrong option from another topic is asked last', () => {
  const documents = [
    POETRY,
    documentOf(
      'glaciers.md',
      `**Plucking** is the process by which moving ice tears blocks from the bedrock.
**Ablation** is the process by which a glacier loses mass in warm weather.`,
    ),
    documentOf(
      'cells.md',
      `**Osmosis** is the process by which water crosses a membrane towards stronger solutions.
**Glycolysis** is the process by which sugar is split to release usable energy.`,
    ),
  ];
  assert.ok(write(documents).length > 5);
  for (const { source } of write(documents, { count: 2 })) assert.equal(source.path, POETRY.path);
});

test('two names for one thing are never both offered', () => {
  const items = from(
    'A **bus** is a vehicle that carries many paying passengers along a fixed route.',
    'A **lorry** is a vehicle that hauls heavy freight between depots.',
    'A **bicycle** is a vehicle that a rider drives by pushing pedals.',
    'A **bike** is a vehicle that balances on two spoked wheels.',
    'A **tractor** is a vehicle that pulls a plough across farmland.',
    'A **sledge** is a vehicle that slides over snow on runners.',
  );
  assert.ok(items.length >= 4);
  for (const { options } of items)
    assert.ok(!(options.includes('Bicycle') && options.includes('Bike')), options.join());
});
