import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { optionLetter } from '#itemwise/domain/wording';
import { needsShared, sharedPath } from '../../support/shared.js';
import { read } from './banks.js';

/** The keys of the questions that come through, and how many others the file has. */
const FILES = {
  'all_canvas_simple_1.2.xml': ['AA', 8],
  'test_qti_1.2_canvas.zip': ['AA', 2],
  'test_imscc_canvas.imscc': ['', 4],
  'moodle-bank-exemple.xml': ['BBCA', 9],
  'giftFormatPhpExamples.gift': ['CBBB', 6],
  'options1.gift': ['CCBBF', 9],
  'mcHTMLComment.gift': ['C', 0],
  'questions.aiken.txt': ['BA', 0],
};

for (const [name, expected] of Object.entries(FILES)) {
  const path = `questions/banks/${name}`;
  test(`every question of ${name} is read or listed`, needsShared(path), async () => {
    const { bank, leftOut } = await read(name, readFileSync(sharedPath(path)));
    const keys = bank.items.map(({ answer }) => optionLetter(answer)).join('');
    assert.deepEqual([keys, leftOut.filter(({ kept }) => !kept).length], expected);
  });
}
