import assert from 'node:assert/strict';
import { test } from 'node:test';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { IMAGES, read, reasons, SAMPLE, SMALL, write } from './banks.js';

const zip = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]),
    ),
  );
const html = (text) =>
  `<material><mattext texttype="text/html"><![CDATA[${text}]]></mattext></material>`;
const fields = (values) =>
  `<qtimetadata>${Object.entries(values)
    .map(
      ([label, entry]) =>
        `<qtimetadatafield><fieldlabel>${label}</fieldlabel><fieldentry>${entry}</fieldentry></qtimetadatafield>`,
    )
    .join('')}</qtimetadata>`;
const rule = (test, effect) =>
  `<respcondition><conditionvar>${test}</conditionvar>${effect}</respcondition>`;
const chose = (choice) => `<varequal respident="r">${choice}</varequal>`;
const SCORE = '<setvar action="Set">100</setvar>';

const item = (
  ident,
  { stem = 'Q', options = ['x', 'y'], meta = {}, rules = rule(chose(1), SCORE), after = '' } = {},
) =>
  `<item ident="${ident}" title="Question"><itemmetadata>${fields(meta)}</itemmetadata>
  <presentation>${html(stem)}<response_lid ident="r"><render_choice>
  ${options.map((text, at) => `<response_label ident="${at}">${html(text)}</response_label>`).join('')}
  </render_choice></response_lid></presentation><resprocessing>${rules}</resprocessing>${after}</item>`;
const quiz = (...entries) =>
  `<questestinterop><assessment ident="q" title="Week 1"><section>${entries.join('')}</section></assessment></questestinterop>`;

test("a Canvas course gives each question once, with its bank's title and its image", async () => {
  const stem = '<img src="$IMS-CC-FILEBASE$/Uploaded%20Media/a.png?canvas_download=1">';
  const reading = await read(
    'course.imscc',
    zip({
      'q/assessment_qti.xml': quiz(item('reduced')),
      'non_cc_assessments/q.xml.qti': quiz(
        item('copy', { stem, meta: { assessment_question_identifierref: 'banked' } }),
        item('edited', { meta: { assessment_question_identifierref: 'banked' } }),
        '<sourcebank_ref>b</sourcebank_ref><sourcebank_ref>elsewhere</sourcebank_ref>',
      ),
      'non_cc_assessments/b.xml.qti': `<questestinterop><objectbank ident="b">${fields({ bank_title: 'Maps' })}${item('banked', { stem })}</objectbank></questestinterop>`,
      'web_resources/Uploaded Media/a.png': IMAGES.get(SMALL),
    }),
  );
  assert.deepEqual(
    reading.bank.items.map(({ id, stem, concept, answer }) => [id, stem, concept, answer]),
    [
      ['Question', `![](image:${SMALL})`, 'Maps', 1],
      ['Question (2)', 'Q', '', 1],
    ],
  );
  assert.match(
    reasons(reading),
    /^It is a copy of .*b\.xml\.qti, line 1\.\nThe bank is not in the file[^\n]*$/,
  );
  assert.equal(reading.bank.title, 'Week 1');
});

test('keys and feedback follow from the scoring rules', async () => {
  const show = (id) => `<displayfeedback linkrefid="${id}"/>`;
  const after = ['all', 'good', 'bad']
    .map((id) => `<itemfeedback ident="${id}">${html(id)}</itemfeedback>`)
    .join('');
  const rules =
    rule('<other/>', show('all')) +
    rule(`<not>${chose(0)}</not>`, `<setvar>SCORE.max</setvar>${show('good')}`) +
    rule('<other/>', `<setvar>0</setvar>${show('bad')}`);
  const reading = await read(
    'quiz.xml',
    quiz(
      item('a', { rules, after }),
      item('b', { options: ['<p>false</p>', 'TRUE'], meta: { cc_profile: 'cc.true_false.v0p1' } }),
      item('c', { rules: rule(chose(0) + chose(1), SCORE) }),
      item('d', { rules: '' }),
      item('e', { meta: { question_type: 'multiple_answers_question' } }),
    ),
  );
  const [first, second, either, several] = reading.bank.items;
  assert.deepEqual(
    [first.answer, first.explanation, first.rationales],
    [1, 'all', ['bad', 'good']],
  );
  assert.deepEqual([second.options, second.answer], [['True', 'False'], 0]);
  assert.deepEqual([either.credits, several.kind, several.answers], [[1, 1], 'multiple', [1]]);
  assert.equal(reasons(reading), 'No option is marked as right.');
});

test('a New Quizzes stimulus is the passage of its questions', async () => {
  const passage = `<item ident="s"><presentation>${html('Read this.')}</presentation></item>`;
  const { bank, leftOut } = await read(
    'quiz.xml',
    quiz(passage, item('a', { meta: { parent_stimulus_item_ident: 's' } })),
  );
  assert.deepEqual([bank.items[0].stimulus, bank.items[0].stem, leftOut], ['Read this.', 'Q', []]);
});

test('an address cannot reach outside the package', async () => {
  for (const address of [
    import.meta.filename,
    `../../../../..${import.meta.filename}`,
    import.meta.url,
  ]) {
    const reading = await read(
      'quiz.zip',
      zip({ 'q/q.xml': quiz(item('a', { stem: `<img src="${address}">` })) }),
    );
    assert.match(reasons(reading), /image that is not in the file/);
  }
});

test('a stem that Canvas would discard is listed', async () => {
  const items = [{ ...SAMPLE.items[0], stem: 'word '.repeat(3500) }];
  const { written, leftOut } = await write('qti', { ...SAMPLE, items });
  assert.deepEqual([written, leftOut[0].reason], [0, 'Its stem is longer than Canvas takes.']);
});

const group = (title, draw, inside, bank = '') =>
  `<section title="${title}"><selection_ordering><selection>${bank}<selection_number>${draw}</selection_number>
  <selection_extension><points_per_item>2.5</points_per_item></selection_extension></selection></selection_ordering>${inside}</section>`;

test("Canvas's groups are pools, and a quiz that is not shuffled keeps its order", async () => {
  const bank = (ident, inside) =>
    `<questestinterop><objectbank ident="${ident}">${inside}</objectbank></questestinterop>`;
  const {
    bank: { items },
  } = await read(
    'course.zip',
    zip({
      'q/q.xml': quiz(
        item('alone', { meta: { points_possible: '4.0' } }),
        group(
          'Group',
          1,
          item('one') +
            item('copy', { stem: 'R', meta: { assessment_question_identifierref: 'filed' } }),
        ),
        group('Group', 2, '', '<sourcebank_ref>b</sourcebank_ref>'),
      ),
      'q/assessment_meta.xml':
        '<quiz identifier="q"><shuffle_answers>false</shuffle_answers></quiz>',
      'b.xml': bank('b', item('drawn')),
      'c.xml': bank('c', item('filed', { stem: 'R' }) + item('unused')),
    }),
  );
  assert.deepEqual(
    items.map(({ points, keepOrder, section }) => [
      points,
      keepOrder,
      section?.title,
      section?.draw,
    ]),
    [
      [2.5, true, 'Group (2)', 2],
      [2.5, true, 'Group', 1],
      [1, undefined, undefined, undefined],
      [4, true, undefined, undefined],
      [2.5, true, 'Group', 1],
    ],
  );
});

const typed = (type, stem, inside, rest = '') =>
  `<item ident="${type}"><itemmetadata>${fields({ question_type: `${type}_question` })}</itemmetadata><presentation>${html(stem)}${inside}</presentation>${rest}</item>`;

test("Canvas's options to match are plain text, even where they are about HTML", async () => {
  const options = ['&lt;b&gt;x&lt;/b&gt;', 'y'].map(
    (text, at) =>
      `<response_label ident="${at}"><material><mattext>${text}</mattext></material></response_label>`,
  );
  const part = `<response_lid ident="r">${html('Bold')}<render_choice>${options.join('')}</render_choice></response_lid>`;
  const { bank } = await read(
    'quiz.xml',
    quiz(typed('matching', 'Match.', part, rule(chose(0), SCORE))),
  );
  assert.deepEqual([bank.items[0].options, bank.items[0].answers], [['<b>x</b>', 'y'], [0]]);
});

test("Canvas's formulas keep their meaning: log is to base 10, and the answer is rounded", async () => {
  const calculated = `<itemproc_extension><calculated><answer_tolerance>0</answer_tolerance>
    <formulas decimal_places="2"><formula>half = x / 2</formula><formula>log(half) + ln(x)</formula></formulas>
    <vars><var name="x" scale="1"><min>2</min><max>9</max></var></vars></calculated></itemproc_extension>`;
  const [line] = (
    await read('quiz.xml', quiz(typed('calculated', 'Take [x] [sic].', '', calculated)))
  ).bank.items;
  assert.deepEqual(
    [line.stem, line.formula, line.tolerance],
    ['Take {{x}} [sic].', 'round(log10((x / 2)) + log(x), 2)', 0.005],
  );
});

test("our package lists every file, and marks true/false as Canvas's importer expects", async () => {
  const { 'imsmanifest.xml': manifest, ...files } = unzipSync((await write('qti', SAMPLE)).bytes);
  const listed = [...strFromU8(manifest).matchAll(/<file href="([^"]*)"/g)].map(([, href]) => href);
  assert.deepEqual(listed.toSorted(), Object.keys(files).toSorted());
  const xml = strFromU8(files[listed[0]]);
  assert.equal(xml.match(/>true_false_question</g).length, 2);
  assert.equal(xml.match(/>multiple_choice_question</g).length, SAMPLE.items.length - 2);
});
