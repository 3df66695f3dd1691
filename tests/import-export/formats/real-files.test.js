import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { optionLetter } from '#itemwise/domain/wording';
import { needsShared, sharedPath } from '../../support/shared.js';
import { read } from './banks.js';

/** The key or the kind of each question that comes through, and how many others the file has. */
const FILES = {
  'all_canvas_simple_1.2.xml': [
    'A A text blanks multiple blanks matching numeric calculated essay',
    0,
  ],
  'test_qti_1.2_canvas.zip': ['A A multiple essay', 0],
  'test_imscc_canvas.imscc': ['essay essay', 2],
  'moodle-bank-exemple.xml': ['essay B B numeric numeric numeric numeric C A', 4],
  'giftFormatPhpExamples.gift': ['C B B text numeric matching B C text numeric', 0],
  'options1.gift': ['numeric text C C text text B C D text multiple multiple B F', 0],
  'mcHTMLComment.gift': ['C', 0],
  'questions.aiken.txt': ['B A', 0],
};

for (const [name, expected] of Object.entries(FILES)) {
  const path = `questions/banks/${name}`;
  test(`every question of ${name} is read or listed`, needsShared(path), async () => {
    const { bank, leftOut } = await read(name, readFileSync(sharedPath(path)));
    const keys = bank.items
      .map(({ kind, answer }) => (kind === 'single' ? optionLetter(answer) : kind))
      .join(' ');
    assert.deepEqual([keys, leftOut.filter(({ kept }) => !kept).length], expected);
  });
}
