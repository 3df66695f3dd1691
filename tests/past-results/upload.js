import assert from 'node:assert/strict';
import { simulateChoices } from '../reports/analysis/classes.js';
import { eventually } from '../support/eventually.js';
import { baseOf } from '../support/quiz.js';
import { uploadFrom } from '../support/upload.js';

/** A scanner's sheet for 60 students, on which the key of Q3 is wrong. */
export const SHEET = [
  'Name,Student ID,Q1,Q2,Q3,Q4,Q5,Q6,Q7,Q8',
  'Key,,A,A,C,A,A,A,A,A',
  ...simulateChoices(4, { students: 60, items: 8 }).map((chosen, at) =>
    [`Pupil Nameson${at}`, `55500${at}`, ...chosen.map((choice) => 'ABCD'[choice])].join(),
  ),
].join('\n');

/** Uploads results, and perhaps a key, from any instructor's page. Gives the page that follows. */
export const uploadResults = (page, files = { 'Midterm.csv': SHEET }, fields = {}) =>
  uploadFrom(page, `${baseOf(page)}/results`, Object.entries(files), fields);

/** Uploads and confirms results, and gives their report. */
export async function analysedResults(page, files) {
  const { url } = await (await uploadResults(page, files)).submit('#confirm');
  return eventually(async () => {
    const report = await page.browser.open(url);
    assert.ok(report.document.querySelector('#reliability'));
    return report;
  });
}
