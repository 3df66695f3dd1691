// Question banks through a real Moodle's import, preview and export pages: see docs/import-export.md.
// Its name keeps it out of `npm test`.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { identityOf } from '#itemwise/formats/banks/identity';
import {
  everyKind,
  IMAGES,
  read,
  readLines,
  SAMPLE,
  write,
} from '../import-export/formats/banks.js';
import { creditsOf, responsesTo } from '../import-export/formats/responses.js';
import { openChromium } from '../support/chromium.js';
import { enableMathJax, newQuestionBank, signInBrowser } from './moodle/question-bank.js';

const { MOODLE_URL, MOODLE_ADMIN_USER, MOODLE_ADMIN_PASSWORD } = process.env;
if (!MOODLE_URL || !MOODLE_ADMIN_USER || !MOODLE_ADMIN_PASSWORD) {
  console.error(
    'Set MOODLE_URL, MOODLE_ADMIN_USER and MOODLE_ADMIN_PASSWORD: see docs/import-export.md.',
  );
  process.exit(2);
}

const site = MOODLE_URL.replace(/\/+$/, '');
// Without scripts, the TeX that Moodle marks for MathJax stays there to be read.
const browser = await openChromium({ javaScriptEnabled: false });
const page = await browser.newPage();
await signInBrowser(page, site, { username: MOODLE_ADMIN_USER, password: MOODLE_ADMIN_PASSWORD });
const restoreFilter = await enableMathJax(page, site);
after(() => restoreFilter().finally(() => browser.close()));

/** What a student must see of each sample, and the HTML of a right and a wrong option. */
const SEEN = {
  plain: { stem: 'E. coli divides: which word fits?', right: 'fission', wrong: 'café' },
  literal: {
    stem: 'Is 2*3*4 < $5, and is <b> a tag {or not}?',
    right: '~ #1',
    wrong: '%50% -&gt; a',
  },
  maths: {
    ...{ right: 'H₂O', wrong: 'x = 1', ifRight: 'Yes.', ifWrong: 'Too small.' },
    tex: '\\(x^{2} < \\frac{a}{b}\\)',
    general: '\\[\\begin{matrix} a & b \\\\ c & d \\end{matrix}\\]',
  },
  true: { right: '>True<', wrong: '>False<', ifRight: 'Right.', ifWrong: 'It cools from magma.' },
  false: {
    right: '>False<',
    wrong: '>True<',
    ifWrong: 'It began as limestone.',
    general: 'metamorphic',
  },
  code: { code: 'if a < b:\n\n    print({"k": "\\n"})', right: '<code>None', wrong: '<code>a*b' },
  table: { cell: '2 kg', right: '>A<', wrong: '>B<' },
  image: { widths: [20, 30, 30], right: 'alt="large"', wrong: '>none<' },
};

async function checkPreview(bank, id, seen, withFeedback) {
  for (const right of [true, false]) {
    const shown = await bank.answer(id, (html) => html.includes(right ? seen.right : seen.wrong));
    const includes = async (selector, text) => {
      if (!text) return;
      const found = (await shown.locator(selector).allTextContents()).join();
      assert.ok(found.includes(text), `${selector} shows ${found}, not ${text}`);
    };
    await includes('.grade', `Mark ${right ? 1 : 0}.00 out of 1.00`);
    await includes('.qtext', seen.stem);
    await includes('.qtext .filter_mathjaxloader_equation', seen.tex);
    await includes('.qtext pre', seen.code);
    await includes('.qtext td', seen.cell);
    if (!withFeedback) continue;
    await includes('.specificfeedback', right ? seen.ifRight : seen.ifWrong);
    await includes('.generalfeedback', seen.general);
    const images = shown.locator('.qtext img, .answer img[alt=large], .generalfeedback img');
    const widths = await images.evaluateAll((all) => all.map((image) => image.naturalWidth));
    assert.deepEqual(widths, seen.widths ?? []);
  }
}

const byStem = (items) => items.toSorted((one, other) => one.stem.localeCompare(other.stem));
const keyed = ({ stem, options, answer }) => ({ stem, options, answer });

for (const format of ['moodle', 'gift', 'aiken']) {
  test(`our ${format}`, async (t) => {
    const bank = await newQuestionBank(page, site);
    t.after(() => bank.remove());
    const { bytes, written, leftOut } = await write(format, SAMPLE);
    const items = SAMPLE.items.filter(
      ({ id }) => !leftOut.some(({ name, kept }) => name === id && !kept),
    );

    await t.test('is imported whole', async () => {
      assert.equal(await bank.import(format, bytes), written);
    });

    await t.test('is shown and marked rightly', async () => {
      const ids = await bank.questionIds();
      assert.equal(ids.length, items.length);
      for (const [place, { id }] of items.entries()) {
        await checkPreview(bank, ids[place], SEEN[id], format !== 'aiken');
      }
    });

    await t.test("comes back the same in Moodle's XML", async () => {
      const back = await read('export.xml', await bank.export('moodle'));
      assert.deepEqual(back.leftOut, []);
      const compared = format === 'aiken' ? keyed : (item) => item;
      assert.deepEqual(byStem(back.bank.items).map(compared), byStem(items).map(compared));
      if (format !== 'aiken') assert.deepEqual(back.bank.images, IMAGES);
    });

    if (format === 'aiken') {
      await t.test("comes back the same in Moodle's Aiken", async () => {
        const back = await read('export.txt', await bank.export('aiken'));
        assert.deepEqual(byStem(back.bank.items).map(keyed), byStem(items).map(keyed));
      });
      return;
    }

    await t.test("comes back in Moodle's GIFT, which has no files", async () => {
      const back = await read('export.txt', await bank.export('gift'));
      const lost = format === 'moodle' ? ['image'] : [];
      assert.deepEqual(
        back.leftOut.map(({ name }) => name),
        lost,
      );
      // Moodle writes an option that begins "%50%" as it stands, and there it means half marks.
      const changed = format === 'moodle' ? ['literal', 'image'] : [];
      const others = (all) => byStem(all.filter(({ id }) => !changed.includes(id)));
      assert.deepEqual(others(back.bank.items), others(items));
    });
  });
}

const meaning = (question, responses) => [
  identityOf(question).words,
  creditsOf(question, responses),
  question.body.unit,
  question.stimulus?.text,
];

for (const format of ['moodle', 'gift']) {
  test(`each kind in our ${format} comes back, and is marked as before`, async (t) => {
    const bank = await newQuestionBank(page, site);
    t.after(() => bank.remove());
    const shared = { stimulus: '**Two** *bays* fill.', section: { title: 'Bays', draw: 1 } };
    const pooled = await readLines([
      {
        id: 'first',
        ...shared,
        stem: 'Which?',
        options: ['a', 'b', 'c'],
        answer: 0,
        credits: [1, 1, 0.5],
      },
      {
        id: 'second',
        ...shared,
        kind: 'text',
        stem: 'Name one.',
        answers: ['2*3', { text: 'Fun*', wildcard: true }],
      },
    ]);
    const all = [...everyKind(), ...pooled];
    const items = all.filter(({ kind }) => format === 'moodle' || !/calculated|blanks/.test(kind));
    await bank.import(format, (await write(format, { ...SAMPLE, items })).bytes);
    const { questions } = await read('export.xml', await bank.export('moodle'));
    assert.equal(questions.length, items.length);
    for (const sent of items) {
      const [back, responses] = [questions.find(({ id }) => id === sent.id), responsesTo(sent)];
      assert.deepEqual(meaning(back, responses), meaning(sent, responses), sent.id);
      if (format === 'moodle')
        assert.deepEqual([back.points, back.section], [sent.points, sent.section]);
    }
  });
}
