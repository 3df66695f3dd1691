// The definition writer: the quality of 100 items by kept labels, its yield, and its speed.
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  DEFINITION_KINDS,
  writeDefinitionItems,
} from '#itemwise/authoring/definitions/write-definitions';
import { shown, shownWithKey } from '#itemwise/authoring/model/shown';
import { choicesAmong } from '#itemwise/domain/choice-question';
import { sharedPath } from '../../tests/support/shared.js';
import { cpuSeconds } from '../cpu.js';
import { quizRequest } from './quiz-request.js';

const COURSES = [
  'biology-bio180',
  'microeconomics-econ306',
  'python-para-todos-es',
  'extra-notebooks',
];
const SAMPLE_SIZE = 100;
const MOST_FROM_A_COURSE = 20;
/** Used for nothing but this sample. */
const SAMPLE_SEED = 3301;
const LABELS = new URL('definition-labels.json', import.meta.url);

/** Changes with any word a student sees, so a label never outlives the item it was given to. */
const fingerprint = (item) => createHash('sha256').update(shown(item)).digest('hex').slice(0, 12);

const keyIsLongest = ({ options, answer }) =>
  options.every((option, at) => at === answer || option.length < options[answer].length);

const percent = (items, holds) => (100 * items.filter(holds).length) / items.length;

const sampleFrom = (request, count) =>
  writeDefinitionItems({
    ...request,
    count,
    kinds: DEFINITION_KINDS,
    seed: SAMPLE_SEED,
    language: 'English',
  }).items;

function reportQuality(figure, sample) {
  const labels = JSON.parse(readFileSync(LABELS, 'utf8'));
  const labelOf = (item) => labels[fingerprint(item)];
  const labelled = sample.filter(labelOf);
  figure(`items with a model's label, of ${sample.length}`, labelled.length, {
    atLeast: Math.ceil(0.9 * sample.length),
  });
  figure(
    'labelled items that meet the rubric',
    percent(labelled, (item) => labelOf(item) === 'good'),
    { atLeast: 95, unit: '%' },
  );
  figure(
    'the longest option is the key, in the sample',
    percent(choicesAmong(sample), keyIsLongest),
    {
      atMost: 35,
      unit: '%',
    },
  );
  if (labelled.length === sample.length) return;
  const path = join(mkdtempSync(join(tmpdir(), 'itemwise-')), 'unlabelled.jsonl');
  const lines = sample
    .filter((item) => !labelOf(item))
    .map((item) => JSON.stringify({ id: fingerprint(item), question: shownWithKey(item) }));
  writeFileSync(path, lines.join('\n'));
  console.log(`      label the rest by bench/authoring/definition-rubric.md: ${path}`);
}

export async function run(figure, { course }) {
  const textbook = await quizRequest(course ?? sharedPath('questions/biology/materials'), 50);
  if (!textbook) return;
  const started = process.cpuUsage();
  const { items } = writeDefinitionItems(textbook);
  const cpu = cpuSeconds(process.cpuUsage(started));
  figure('items written, of 50 asked for', items.length, course ? {} : { atLeast: 50 });
  figure('CPU time to write them', cpu, { unit: ' s' });
  figure('the longest option is the key', percent(choicesAmong(items), keyIsLongest), {
    atMost: 35,
    unit: '%',
  });
  const sample = [];
  for (const name of course ? [] : COURSES) {
    const request = await quizRequest(sharedPath(`courses/${name}`));
    const written = request ? sampleFrom(request, MOST_FROM_A_COURSE) : [];
    figure(`items in English from ${name}, of ${MOST_FROM_A_COURSE} asked for`, written.length);
    sample.push(...written);
  }
  reportQuality(figure, [...sample, ...sampleFrom(textbook, SAMPLE_SIZE - sample.length)]);
}
