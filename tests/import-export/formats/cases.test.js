// Files that were once misread or refused, each beside another of its kind that is made differently.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { read, reasons, SMALL } from './banks.js';
import { answer, FOREIGN, moodle, question, zip } from './foreign.js';

const readCase = (name) => read(name, readFileSync(new URL(`../cases/${name}`, import.meta.url)));
const readForeign = (name) => read(name, FOREIGN[name]);
const keys = ({ bank }) => bank.items.map(({ options, answer: at }) => options?.[at]);
const optionsOf = ({ bank }) => bank.items.map(({ options }) => options.join(' | '));
const choice = (stem, right, wrong = 'no') =>
  question('multichoice', stem, answer(right, 100), answer(wrong, 0));
const lost = ({ leftOut }) => leftOut.filter(({ kept }) => !kept);

test('a symbol font gives the signs that it shows, or its question is listed', async () => {
  assert.deepEqual(keys(await readCase('symbol-font-bank.xml')), ['8 μm']);
  const reading = await read(
    'bank.xml',
    moodle(
      choice(
        'Q',
        '<font face="SYMBOL"><b>W</b> &#163; <span style="font-family:Arial">W</span></font>',
      ),
      choice(
        'Q',
        `<span style='mso-bidi-font-family:Symbol'>m</span><span style="font: 12pt &quot;Symbol&quot;, serif">&#xF061;</span>`,
      ),
      choice('Q', '<span style="font-family:Webdings">a</span>'),
      choice('Q', '5 \uF06Dg'),
    ),
  );
  assert.deepEqual(keys(reading), ['**Ω** ≤ W', 'mα']);
  assert.match(
    reasons(reading),
    /^Option A holds a sign in a symbol font.*\nOption A holds a sign/,
  );
});

test('a text in several languages keeps one, the same throughout, and says so', async () => {
  const spans = await readCase('moodle-multilang.xml');
  assert.deepEqual(
    [spans.bank.items[0].stem, ...optionsOf(spans)],
    ['Which rock is igneous?', 'Granite | Shale'],
  );
  assert.match(reasons(spans), /several languages. Only “en”/);
  const reading = await read(
    'bank.xml',
    moodle(
      choice(
        '<p>{mlang fr}Quelle roche ?{mlang}</p><p>{mlang en}Which rock?{mlang}</p>',
        `<span class='multilang' lang='en'><span>Chalk</span> bed</span> <span class='multilang' lang='fr'><span>Craie</span> dure</span>`,
        '{mlang de}Ton{mlang}{mlang other}Clay{mlang} 2',
      ),
      question(
        'shortanswer',
        'Q',
        answer('<lang lang="en">sand</lang><lang lang="fr">sable</lang>', 100),
      ),
    ),
  );
  const [first, second] = reading.bank.items;
  assert.deepEqual(
    [first.stem, first.options, second.answers],
    ['Quelle roche ?', ['Craie dure', 'Clay 2'], ['sable']],
  );
});

test("MathType's formulas become TeX, or their question is listed", async () => {
  assert.equal(
    (await readCase('mathtype-formula.xml')).bank.items[0].stem,
    'Differentiate \\(x^2\\)',
  );
  const reading = await read(
    'bank.xml',
    moodle(
      choice(
        '« Q »',
        '<img class="Wirisformula" src="showimage.php?f=1" data-mathml="«math»«mfrac»«mn»1«/mn»«mi»§#960;«/mi»«/mfrac»«/math»">',
        '&laquo;math&raquo;&laquo;mi&raquo;a&laquo;/mi&raquo;&laquo;mo&raquo;&sect;lt;&laquo;/mo&raquo;&laquo;mn&raquo;2&laquo;/mn&raquo;&laquo;/math&raquo;',
      ),
      choice('Q', '«math xmlns=¨x¨»«mi»a'),
    ),
  );
  assert.deepEqual(optionsOf(reading), ['\\(\\frac{1}{\\pi}\\) | \\(a < 2\\)']);
  assert.match(reasons(reading), /MathType formula that cannot be read/);
});

test('GIFT is read with ~=, wrapped options and several gaps', async () => {
  const valid = await readCase('gift-valid-refused.gift');
  assert.deepEqual(
    [optionsOf(valid), keys(valid), valid.leftOut],
    [['Shale | Basalt | Marble'], ['Basalt'], []],
  );
  const reading = await readForeign('loose.gift');
  const [wrapped, , gaps, cloze, range] = reading.bank.items;
  assert.deepEqual([wrapped.options.length, ...keys(reading).slice(0, 2)], [6, 'Quartz', 'Talc']);
  assert.deepEqual([gaps.stem, gaps.concept], ['I ate [[1]] pears and [[2]] apple.', 'Words']);
  assert.deepEqual(gaps.gaps, [
    { kind: 'single', options: ['a few', 'much'], answer: 0 },
    { kind: 'text', answers: ['an', 'one'] },
  ]);
  assert.deepEqual(
    [cloze.gaps[0].answers, range.answers],
    [['has been', 'was'], [{ value: 3.15, tolerance: 0.05 }]],
  );
  assert.deepEqual(
    lost(reading).map(({ name }) => name),
    ['sum'],
  );
});

test('QTI 2 and 3 are read', async () => {
  const simple = await readCase('qti-2.zip');
  assert.deepEqual([keys(simple), simple.leftOut], [['Basalt', 'Oxygen'], []]);
  const reading = await readForeign('qti2.zip');
  const section = { title: 'Pool', draw: 1 };
  assert.deepEqual(reading.bank.items, [
    {
      id: 'several',
      kind: 'multiple',
      points: 3,
      stem: `![sky](image:${SMALL})\n\nWhich pull?`,
      options: ['Moon', 'Sun', 'Mars'],
      answers: [0, 1],
      partCredit: false,
      rationales: ['', '', 'Too far.'],
      keepOrder: true,
      section,
    },
    {
      id: 'number',
      kind: 'numeric',
      points: 1,
      stem: 'What is g?',
      answers: [{ value: 9.8, tolerance: 0.02, relative: true }],
      section,
    },
    {
      id: 'gaps',
      kind: 'blanks',
      points: 1,
      stem: 'A [[1]] tide is [[2]].',
      gaps: [
        { kind: 'text', answers: ['neap', { text: 'neep', credit: 0.5 }] },
        { kind: 'single', options: ['big', 'small'], answer: 1 },
      ],
    },
    {
      id: 'pairs',
      kind: 'matching',
      points: 1,
      stem: 'Match.',
      prompts: ['Flood', 'Ebb'],
      options: ['down', 'up'],
      answers: [1, 0],
    },
    { id: 'three', kind: 'essay', points: 1, stem: 'Why?' },
  ]);
  assert.match(reasons(reading), /^Its type is hotspot interaction[^\n]*$/);
});

test('a quiz typed in Word is read, with its automatic letters, symbols and equations', async () => {
  const starred = await readCase('starred-answers.docx');
  assert.deepEqual([keys(starred), starred.leftOut], [['Basalt', 'Oxygen'], []]);
  const reading = await readForeign('word.docx');
  assert.deepEqual([reading.bank.title, reading.leftOut], ['Cells quiz', []]);
  assert.deepEqual(
    [optionsOf(reading), keys(reading)],
    [
      ['10³nm | 8μm', 'half | aπ'],
      ['8μm', 'half'],
    ],
  );
  assert.equal(reading.bank.items[1].stem, 'Which is\\(\\frac{1}{2}\\)?');
});

test('a quiz typed as text is read, and what has no key joins no other question', async () => {
  const reading = await readForeign('typed.txt');
  const [list, pointers, neap, word] = reading.bank.items;
  assert.match(list.stem, /^Which are true\?.*periodic.*waves\.$/s);
  assert.deepEqual([list.answer, list.explanation], [1, 'Both hold.']);
  assert.deepEqual(
    [pointers.stem, pointers.options, pointers.answers],
    ['Which declare a pointer?', ['char*', 'char', 'int *p'], [0, 2]],
  );
  assert.deepEqual([neap.options[neap.answer], word.answers], ['True', ['perigee']]);
  assert.deepEqual(
    lost(reading).map(({ name, place }) => `${place} ${name}`),
    ['line 10 2) Describe a tide.', 'line 16 Part B', 'line 22 6. Which has no key?'],
  );
  const answered = await read(
    'a.txt',
    'Rocks\n1. One?\na. x\nb. y\nAnswer: b\n\nFeedback: Yes.\n2. Two?\nAnswer: F',
  );
  assert.deepEqual(
    [answered.bank.items[0].stem, keys(answered), answered.leftOut],
    ['One?', ['y', 'False'], []],
  );
  const unnumbered = await read(
    'a.txt',
    'One?\nA. x\nB. y*\nTwo?\nA. z *\nB. w\n\nThree,\nwrapped?\nA. u\nB. v*',
  );
  assert.deepEqual([keys(unnumbered), unnumbered.leftOut], [['y', 'z', 'v'], []]);
});

test("other products' exports are named, with the way to one that is read", async () => {
  const blackboard = /Blackboard's own format.*QTI 2\.1/;
  const brightspace = /Brightspace's.*Common Cartridge/;
  const backup = /Moodle backup.*Moodle XML/;
  for (const [reading, advice] of [
    [() => readCase('blackboard-pool.zip'), blackboard],
    [
      () =>
        read('upload.txt', 'TF\tSky is blue.\ttrue\nMC\tWhich?\toak\tcorrect\telm\tincorrect\n'),
      blackboard,
    ],
    [() => readCase('brightspace-csv.csv'), brightspace],
    [
      () => read('library.csv', '//A comment;;\r\n"NewQuestion";TF\r\nQuestionText;Sky?\r\n'),
      brightspace,
    ],
    [() => readCase('brightspace-qti.xml'), brightspace],
    [
      () =>
        read(
          'D2LExport.zip',
          zip({
            'quiz_d2l_1.xml':
              '<questestinterop><item><presentation><response_extension><d2l_2p0:grading_type>0</d2l_2p0:grading_type></response_extension></presentation></item></questestinterop>',
          }),
        ),
      brightspace,
    ],
    [() => readCase('moodle-backup.mbz'), backup],
    [() => read('old.mbz', zip({ 'moodle_backup.xml': '<moodle_backup/>' })), backup],
    [() => read('renamed.bin', gzipSync('.ARCHIVE_INDEX'.padEnd(999, '\0'))), backup],
    [() => read('questions.xml', '<question_categories/>'), backup],
  ])
    await assert.rejects(reading, { name: 'Problem', message: advice });
});

test("Windows' own encoding is read", async () => {
  const { bank } = await readCase('windows-1252-bank.csv');
  assert.deepEqual(
    [bank.items[0].stem, bank.items[1].options[0]],
    ['Which rock isn’t igneous?', '100 °C'],
  );
  assert.deepEqual(
    keys(await read('a.gift', Buffer.from('Prix\x85 {=caf\xe9 5 \x80 ~th\xe9}', 'latin1'))),
    ['café 5 €'],
  );
});

test("a workbook's cells are read as it shows them", async () => {
  assert.deepEqual(optionsOf(await readCase('xlsx-superscript.xlsx')), ['10³ | 10² | 10⁶']);
  assert.deepEqual(optionsOf(await readCase('xlsx-option-formats.xlsx')), [
    '1/2 | 1/4 | 1/3',
    '$5.00 | $12.50 | $1,200.00',
    '9:30 | 12:00 | 15:00',
  ]);
  const words = (...runs) =>
    `<c t="inlineStr"><is>${runs.map(([text, font = '']) => `<r><rPr>${font}</rPr><t>${text}</t></r>`).join('')}</is></c>`;
  const row = (...cells) =>
    `<row>${cells.map((cell) => (cell.startsWith('<') ? cell : words([cell]))).join('')}</row>`;
  const number = (style) => `<c s="${style}"><v>2.7</v></c>`;
  const reading = await read(
    'bank.xlsx',
    zip({
      'xl/workbook.xml': '<workbook><sheets><sheet name="One" r:id="a"/></sheets></workbook>',
      'xl/_rels/workbook.xml.rels':
        '<Relationships><Relationship Id="a" Target="worksheets/sheet1.xml"/></Relationships>',
      'xl/styles.xml':
        '<styleSheet><numFmts><numFmt numFmtId="170" formatCode="0.000"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="2"/><xf numFmtId="170"/></cellXfs></styleSheet>',
      'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${[
        row('Question', 'A', 'B', 'C', 'Answer'),
        row('Three figures?', number(0), number(1), number(2), number(1)),
        row(
          'Water?',
          words(['H'], ['2', '<vertAlign val="subscript"/>'], ['O']),
          words(['m', '<rFont val="Symbol"/>']),
          'x',
          'Option A',
        ),
        row('Which sign?', words(['a', '<rFont val="Webdings"/>']), 'b', 'c', 'Option A'),
      ].join('')}</sheetData></worksheet>`,
    }),
  );
  assert.deepEqual(
    [optionsOf(reading), keys(reading)],
    [
      ['2.7 | 2.70 | 2.700', 'H₂O | μ | x'],
      ['2.70', 'H₂O'],
    ],
  );
  assert.match(reasons(reading), /sign that cannot be read/);
});
