import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { objectivesIn, objectivesInFile } from '#itemwise/materials/objectives';

const [FIRST, SECOND] = [
  'Explain how the moon and the sun together raise the tides of the ocean',
  'Predict the height of a tide from a table',
];

const LAYOUTS = {
  lines: `${FIRST}\r\n\r\n${SECOND}\r\n`,
  'a title and bullets': `Learning objectives\n• ${FIRST};\n• ${SECOND}`,
  'wrapped numbers': `1. ${FIRST.replace(' together', '\n   together')}\n2) ${SECOND}`,
  units: `Unit 1:\n1.1 ${FIRST}\nUnit 2:\n2.1 ${SECOND}\n2.2 ${SECOND}`,
  table: `| No. | Outcome |\n| --- | --- |\n| 1 | ${FIRST} |\n| 2 | **${SECOND}** |`,
  syllabus: `# Tides 101\n- Room 4\n\n## Course outcomes\n\nYou will:\n\n- ${FIRST}\n\n- ${SECOND}\n\nBring boots.\n\n- Size 9\n\n## Grading\n- Exam`,
  'a lead-in': `- Room 4\n\nBy the end you will be able to:\n(a) ${FIRST}\n(b) ${SECOND}\n\nNo phones.`,
};

for (const [name, text] of Object.entries(LAYOUTS))
  test(`objectives are found in ${name}`, () =>
    assert.deepEqual(objectivesIn(text), [FIRST, SECOND]));

test('codes stay, and long lines of a text file are not joined', async () => {
  const lines = [`LO1: ${FIRST}`, `LO2: ${SECOND}`];
  assert.deepEqual(objectivesIn(`Our course\n${lines.join('\n')}`), lines);
  const bytes = Buffer.from(`${FIRST}\n${SECOND}`);
  assert.deepEqual(await objectivesInFile({ path: 'aims.txt', bytes }), [FIRST, SECOND]);
});

test('any text gives distinct lines that are not empty', () =>
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...'ab1.:-|#* \n', 'goals', '\n- ')), (parts) => {
      const found = objectivesIn(parts.join(''));
      assert.equal(new Set(found).size, found.length);
      for (const text of found) assert.match(text, /^\S.*$/);
    }),
    { seed: 1, numRuns: 300 },
  ));
