import assert from 'node:assert/strict';
import { test } from 'node:test';
import { writeDefinitionItems } from '#itemwise/authoring/definitions/write-definitions';
import { answersOf } from '#itemwise/authoring/flaws/likeness';
import { writeQuiz } from '#itemwise/authoring/write-quiz';
import { faultOf } from '#itemwise/domain/question';
import { isolated } from '#itemwise/plumbing/parsing/pool';
import { COOKING, documentOf, POETRY, requestFor, writeChoices } from './materials.js';

const write = (documents, changes) => writeDefinitionItems(requestFor(documents, changes));
const termsIn = (items) => items.flatMap(answersOf).map((answer) => answer.toLowerCase());

test('a matching question pairs each meaning with its term, and has one term to spare', () => {
  const { items } = write([POETRY, COOKING], { kinds: ['matching'] });
  assert.equal(items.length, 2);
  for (const item of items) {
    const { prompts, options } = item.body;
    assert.equal(faultOf(item), null);
    assert.deepEqual([prompts.length, options.length], [4, 5]);
    const { text } = [POETRY, COOKING].find(({ path }) => path === item.source.path).passages[0];
    for (const prompt of prompts) {
      const term = options.find(({ id }) => id === item.key.pairs[prompt.id][0]).text;
      assert.match(text, new RegExp(`\\*${term}\\*+ is ${prompt.text}`, 'i'));
    }
  }
});

test('a term is typed only if the course goes on to use it, and its initials rule out synonyms', () => {
  const line =
    'A **dramatic monologue** (or persona poem) is a poem that one invented speaker addresses to a silent listener.';
  const uses =
    'Browning perfected the dramatic monologue. Many dramatic monologues confess a crime.';
  const { items } = write([POETRY, documentOf('voice.md', line, uses)], { kinds: ['text'] });
  assert.equal(items.length, 1);
  assert.match(items[0].stem, /silent listener\? Hint: d… m…$/);
  assert.deepEqual(
    items[0].key.answers.map(({ text }) => text),
    ['dramatic monologue', 'dramatic monologues', 'persona poem'],
  );
});

test('a second quiz asks other terms, whatever the kinds, until the material is used up', () => {
  const first = write([POETRY, COOKING], { kinds: ['matching'], count: 1 }).items;
  const second = write([POETRY, COOKING], { avoid: first });
  assert.equal(new Set(termsIn([...first, ...second.items])).size, 10);
  assert.equal(second.items.length, 6);
  const third = write([POETRY, COOKING], { avoid: [...first, ...second.items] });
  assert.deepEqual(third.items, []);
  assert.match(third.shortfall, /used up.* 10 terms/);
});

test('nothing comes from a worked example, or from a label', () => {
  const lecture = documentOf(
    'trees.md',
    `${POETRY.passages[0].text}
- **Calculation:** According to the respective branch of the tree
- **Interpretation:** The share of readers who finish the poem at one sitting

## Example 2

A **rondel** is a poem that Anna wrote for her sister in thirteen lines.`,
  );
  const { items } = writeChoices([lecture]);
  assert.equal(items.length, 5);
  assert.doesNotMatch(JSON.stringify(items), /calculation|interpretation|rondel/i);
});

test('a server has it write in another process, to the same effect', async () => {
  const request = requestFor([POETRY], { objectiveIds: [], faultOf: () => null });
  const sent = [];
  const isolate = (module, name) => sent.push(name) && isolated(module, name);
  const stems = async (context) =>
    (await writeQuiz(request, context)).items.map(({ stem }) => stem);
  assert.deepEqual(await stems({ model: null, isolate }), await stems({ model: null }));
  assert.deepEqual(sent, ['writeDefinitionItems']);
});
