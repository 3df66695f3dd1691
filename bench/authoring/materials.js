// Reads every reference course. A file is at fault if it is skipped though it holds course text.
import { readdirSync } from 'node:fs';
import { extractPath } from '#itemwise/materials/extract';
import { sharedPath } from '../../tests/support/shared.js';

const NEEDS_NO_READING = /^(Same content as|A licence|Holds TeX settings)/;

export async function run(figure) {
  const courses = readdirSync(sharedPath('courses'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `courses/${name}`);
  for (const course of [...courses, 'questions/biology/materials']) {
    const start = performance.now();
    const { documents, skipped } = await extractPath(sharedPath(course));
    const passages = documents.flatMap((document) => document.passages).length;
    const counts = `${documents.length} documents, ${passages} passages, ${skipped.length} skipped`;
    figure(`${course} (${counts})`, (performance.now() - start) / 1000, { unit: ' s' });
    const failed = skipped.filter(({ reason }) => !NEEDS_NO_READING.test(reason));
    figure('  skipped other than as a copy, licence or TeX preamble', failed.length, { atMost: 0 });
    for (const { path, reason } of failed) console.log(`        ${path}: ${reason}`);
  }
}
