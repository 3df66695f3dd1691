// Advice on classes that do not follow the model. Nothing is fitted, so it takes seconds.
import { dealItems } from '#itemwise/domain/dealing';
import { seededRandom } from '#itemwise/domain/random';
import { estimateFrom, logistic, mean, range } from '#itemwise/psychometrics/arithmetic';
import { showsDiscrimination } from '#itemwise/reports/findings';
import { hasFault } from '#itemwise/reports/flags';
import { verdictOn } from '#itemwise/reports/verdict';
import {
  finds,
  percentOf,
  realClass,
  replacesKey,
  reportsOn,
  unfittedReport,
  warns,
} from '../../tests/reports/analysis/real-classes.js';

const CLASSES = 200;

const SOUND = {
  '30 students': {},
  '12 students, 10 questions': { students: 12, items: 10 },
  '100 students': { students: 100 },
  'true or false': { options: 2, items: 10 },
  'a fifth skipped': { skips: 0.2 },
  '10 drawn from 40 alike, 30 students': { items: 40, drawn: 10, spread: 0 },
  '10 drawn from 40 alike, 100 students': { students: 100, items: 40, drawn: 10, spread: 0 },
};

export function adviceFigures(figure, seed) {
  const classes = (design) => reportsOn(design, CLASSES, seed);
  const rate = (name, all, holds, target) =>
    figure(name, percentOf(all, holds), { ...target, unit: '%' });
  const itemsOf = (reports) => reports.flatMap(({ items }) => items);
  const blamesKey = ({ items }) => items.some(finds('wrong-key'));

  for (const [name, design] of Object.entries(SOUND)) {
    const sound = classes(design);
    for (const kind of ['speeded', 'guessing', 'uneven-draw'])
      rate(`sound, ${name}: ${kind}`, sound, warns(kind), { atMost: 2 });
    rate(`sound, ${name}: classes with a key blamed`, sound, blamesKey);
    rate(`sound, ${name}: "accept both" a question`, itemsOf(sound), finds('poor-distractor'));
  }

  for (const shuffled of [false, true]) {
    const name = `time runs out${shuffled ? ', shuffled' : ''}`;
    const speeded = classes({ slow: 0.5, shuffled });
    const reliability = (reports) =>
      mean(reports.map(({ statistics }) => statistics.reliability.value));
    rate(`${name}: warned`, speeded, warns('speeded'), { atLeast: 95 });
    rate(`${name}: "accept both" a question`, itemsOf(speeded), finds('poor-distractor'));
    figure(
      `${name}: reliability above that with time enough`,
      reliability(speeded) - reliability(classes({ shuffled })),
      { atMost: 0 },
    );
  }

  const guessed = classes({ unknown: 20 });
  rate('everyone guesses: warned', guessed, warns('guessing'), { atLeast: 95 });
  rate('everyone guesses: a key blamed', guessed, blamesKey, { atMost: 2 });

  const unknown = classes({ unknown: 5 });
  rate('nobody knows 5 of 20: a key blamed', unknown, blamesKey, { atMost: 10 });
  rate('nobody knows 5 of 20: any fault', unknown, ({ items }) => items.some(hasFault));
  rate(
    'nobody knows 5 of 20: those called very hard',
    unknown.flatMap(({ items }) => items.slice(0, 5)),
    finds('too-hard'),
  );

  for (const students of [30, 60, 120]) {
    for (const [name, second] of [
      ['a quarter of the class', 0.35],
      ['more than the key', 0.6],
    ]) {
      const first = classes({ students, second }).map(({ items }) => items[0]);
      const named = ({ findings }) =>
        findings.some(({ kind, option }) => kind === 'poor-distractor' && option === 1);
      rate(`second answer, ${name}, ${students} students: found`, first, named);
      rate(
        `second answer, ${name}, ${students} students: told to replace the key`,
        first,
        replacesKey,
      );
    }
  }

  rate(
    '5 students, 2 questions: called good enough',
    classes({ students: 5, items: 2 }),
    (report) => verdictOn(report).tone === 'good',
    { atMost: 0 },
  );
  rate(
    '15 students: discriminations shown',
    itemsOf(classes({ students: 15, items: 30 })),
    (item) => showsDiscrimination(item),
    { atMost: 0 },
  );
  for (const students of [30, 60, 120]) {
    rate(
      `10 drawn from 40, ${students} students: warned`,
      classes({ students, items: 40, drawn: 10 }),
      warns('uneven-draw'),
    );
  }
  const terms = range(CLASSES).map((at) => twoTerms(seed + at));
  for (const draw of ['random', 'balanced']) {
    const spread = mean(terms.map((term) => term[draw]));
    figure(`10 drawn from 40, ${draw}: 95% of draws span`, spread, { unit: ' points' });
  }
  rate('10 drawn from 40, balanced, 60 students: warned', terms, warns('uneven-draw'));

  const typed = (design) => classes({ students: 50, ...design }).map(({ items }) => items[0]);
  rate(
    'a typed question with a wrong key, 50 students: the right answer named',
    typed({ typed: 0.3, firstKey: 99 }),
    ({ findings }) => findings.some(({ kind, answer }) => kind === 'wrong-key' && answer === '0'),
  );
  rate(
    'a sound typed question with one common slip, 50 students: the slip proposed',
    typed({ typed: 0.8 }),
    ({ findings }) => findings.some(({ answer }) => answer),
    { atMost: 2 },
  );
}

/** One class draws at random, and its shares right balance the draws of the next, whose report this is. */
function twoTerms(seed) {
  const design = { students: 60, items: 40, drawn: 10 };
  const first = realClass(seed, design);
  const known = new Map(unfittedReport(first).items.map(({ item, p }) => [Number(item), -p]));
  const items = range(40).map((n) => ({
    itemId: n,
    wordingId: n,
    kind: 'essay',
    body: {},
    key: {},
  }));
  const random = seededRandom(seed);
  const deal = (difficulties) =>
    dealItems([{ draw: 10, items, difficulties }], { shuffleQuestions: true }, random).map(
      ({ itemId }) => itemId,
    );
  // An average student knows it, by the usual stand-in for a normal curve, or else guesses.
  const chances = first.questions.map(
    ({ difficulty, blur }) => 0.25 + 0.75 * 0.96 * logistic((-1.7 * difficulty) / blur),
  );
  const spanOf = (difficulties) => {
    const grades = range(200).map(() => mean(deal(difficulties).map((item) => chances[item])));
    const { low, high } = estimateFrom(grades);
    return 100 * (high - low);
  };
  const second = unfittedReport(realClass(seed, { ...design, deal: () => deal(known) }));
  return { ...second, random: spanOf(new Map()), balanced: spanOf(known) };
}
