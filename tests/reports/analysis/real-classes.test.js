import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { mean, range, sum } from '#itemwise/psychometrics/arithmetic';
import { scoreReliability } from '#itemwise/psychometrics/reliability';
import { adviceFor } from '#itemwise/reports/advice';
import { findingsFor } from '#itemwise/reports/findings';
import { reachedResponses } from '#itemwise/reports/reached';
import { verdictOn } from '#itemwise/reports/verdict';
import { itemView } from '#itemwise/web/reports/item-view';
import { fileJson } from '#itemwise/workflows/past-results/file-json';
import { scratchFolder } from '../../support/cli.js';
import { analysisOf } from './analysed.js';
import { sheetOf } from './classes.js';
import {
  finds,
  percentOf,
  realClass,
  replacesKey,
  reportsOn,
  unfittedReport,
  warns,
} from './real-classes.js';

const blamesKey = ({ items }) => items.some(finds('wrong-key'));

test('sound classes get no warning, even if they skip questions', () => {
  for (const design of [{}, { skips: 0.2 }, { items: 40, drawn: 10, spread: 0 }]) {
    assert.ok(
      percentOf(reportsOn(design, 50), ({ statistics }) => statistics.warnings.length > 0) <= 2,
    );
  }
});

test('running out of time leads the verdict, in whatever order questions came', () => {
  for (const shuffled of [false, true]) {
    const reports = reportsOn({ slow: 0.5, shuffled }, 20);
    assert.ok(reports.every(warns('speeded')));
    assert.match(verdictOn(reports[0]).sentence, /^Time seems to have run out: \d+ of 30 students/);
    const kinds = adviceFor(reports[0]).map(({ kind }) => kind);
    assert.deepEqual([kinds[0], kinds.includes('low-reliability')], ['speeded', false]);
    const reliability = (all) => mean(all.map(({ statistics }) => statistics.reliability.value));
    assert.ok(reliability(reports) < reliability(reportsOn({ shuffled }, 20)));
  }
});

test('a question not reached is wrong in the score, but missing from its figures and the fit', () => {
  const answers = realClass(1, { slow: 0.5 });
  const { items, statistics } = unfittedReport(answers);
  assert.ok(Math.abs(statistics.meanScore - mean(answers.correct)) < 1e-9);
  assert.ok(items.at(-1).unreached >= 10);
  assert.equal(items.at(-1).n + items.at(-1).unreached, 30);
  assert.equal(reachedResponses(answers).correct.length, sum(items.map(({ n }) => n)));
  const last = unfittedReport(realClass(1, { slow: 1 })).items.at(-1);
  assert.deepEqual([last.unreached, last.findings], [30, []]);
});

test('a file is in the order of its columns, and its JSON has the warning', async () => {
  const { student, choice } = realClass(2, { items: 10, slow: 1 });
  const names = [...'zayxbwcvdu'].map((letter) => `item_${letter}`);
  const lines = range(30).map((row) => [
    `s${row}`,
    ...[...choice.filter((_, at) => student[at] === row)].map((option) => 'ABCD'[option] ?? '-'),
  ]);
  const folder = scratchFolder();
  const [path, key] = [join(folder, 'choices.csv'), join(folder, 'key.csv')];
  writeFileSync(path, [['student', ...names], ...lines].join('\n'));
  writeFileSync(key, ['item,key', ...names.map((name) => `${name},A`)].join('\n'));
  const [{ warnings, items }] = fileJson(await analysisOf(path, { key })).quizzes;
  assert.deepEqual(
    warnings.map(({ kind }) => kind),
    ['speeded'],
  );
  assert.match(warnings[0].message, /Allow more time/);
  assert.equal(items.find(({ item }) => item === 'item_u').unreached, 30);
});

test('a class that guesses is named and no key blamed, unlike one marked by the wrong keys', () => {
  const reports = reportsOn({ unknown: 20 }, 20);
  assert.ok(reports.every(warns('guessing')));
  assert.deepEqual(
    adviceFor(reports[0]).map(({ kind }) => kind),
    ['guessing'],
  );
  assert.ok(!reports.some(blamesKey));
  const miskeyed = reportsOn({ key: 1 }, 5);
  assert.ok(miskeyed.every(blamesKey) && !miskeyed.some(warns('guessing')));
});

test('a key is seldom blamed where nobody knew', () => {
  assert.ok(percentOf(reportsOn({ unknown: 5 }, 100), blamesKey) <= 10);
});

test('very hard follows the number of options', () => {
  const isHard = (p, count) => {
    const options = Array.from({ length: count }, (_, at) => ({
      count: 10,
      low: 3,
      high: 3,
      class: at === 0 ? 'key' : 'useful',
    }));
    const choices = { shown: { count: 40, low: 11, high: 11 }, options };
    return findingsFor({ n: 40, p, pointBiserial: 0.3, choices }, null)[0]?.kind === 'too-hard';
  };
  assert.deepEqual(
    [isHard(0.5, 2), isHard(0.5, 4), isHard(0.3, 4), isHard(0.3, 6)],
    [true, false, true, false],
  );
});

test('a second right answer is offered beside the key, even when it outdraws it', () => {
  for (const second of [0.35, 0.6]) {
    const first = reportsOn({ students: 300, second }, 20).map(({ items }) => items[0]);
    assert.ok(percentOf(first, finds('poor-distractor')) >= 70);
    assert.ok(percentOf(first, replacesKey) <= 5);
  }
});

test('five students who agree on two questions prove nothing', () => {
  const statistics = {
    ...scoreReliability(sheetOf(['11', '11', '11', '00', '00'])),
    students: 5,
    length: 2,
  };
  assert.match(verdictOn({ statistics, items: [] }).sentence, /too soon to say/);
});

test('a discrimination is shown only where the question’s own answers bear on it', () => {
  const a = { median: 1.75, low: 0.9, high: 3.4 };
  const shown = (n, p) =>
    itemView({
      n,
      p,
      a,
      b: a,
      stem: '',
      findings: [],
      pointBiserial: null,
      discriminatingPower: null,
    }).discrimination.word;
  assert.deepEqual(
    [shown(15, 1), shown(15, 0.5), shown(200, 1), shown(60, 0.6)],
    ['cannot tell', 'cannot tell', 'cannot tell', 'very high'],
  );
});

test('an uneven draw is given with its spread', () => {
  const reports = reportsOn({ students: 120, items: 40, drawn: 10 }, 10);
  assert.ok(reports.every(warns('uneven-draw')));
  assert.match(verdictOn(reports[0]).details[0], /anything from \d\d% to \d\d%/);
});

test('a typed answer is a rival to the key if able students gave it, and not if it is a common slip', () => {
  const share = (design, holds) =>
    percentOf(reportsOn({ students: 50, ...design }, 40), ({ items }) => holds(items[0]));
  const names = ({ findings }) => findings[0]?.kind === 'wrong-key' && findings[0].answer === '0';
  assert.ok(share({ typed: 0.3, firstKey: 99 }, names) >= 75);
  assert.ok(share({ typed: 0.8 }, ({ findings }) => findings.some(({ answer }) => answer)) <= 2.5);
});

test('a scanner’s marks for a smudge or two answers are wrong, and no options', async () => {
  const { student, choice } = realClass(3, { items: 6, skips: 0 });
  const lines = range(30).map((row) => {
    const letters = [...choice.filter((_, at) => student[at] === row)].map((at) => 'ABCD'[at]);
    return [`s${row}`, ...(row < 8 ? letters.with(0, row % 2 ? '*' : 'AB') : letters)];
  });
  const path = join(scratchFolder(), 'scanned.csv');
  const headings = ['student', ...range(6).map((at) => `Q${at + 1}`)];
  writeFileSync(path, [headings, ['key', ...'AAAAAA'], ...lines].join('\n'));
  const [first] = fileJson(await analysisOf(path, {})).quizzes[0].items;
  assert.ok(first.options.every(({ option }) => /^[A-D]$/.test(option)));
  assert.equal(first.n, 30);
  assert.ok(first.p <= 22 / 30);
});
