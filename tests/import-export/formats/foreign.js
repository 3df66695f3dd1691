// Files in the shapes that other programs and people write, with what our own writers never use.
import { zipSync } from 'fflate';
import { IMAGES, SMALL } from './banks.js';

export const zip = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]),
    ),
  );

const text = (name, words, more = '') =>
  `<${name} ${more}><text><![CDATA[${words}]]></text></${name}>`;
export const answer = (words, fraction, more = '') =>
  `<answer fraction="${fraction}"><text><![CDATA[${words}]]></text>${more}</answer>`;
export const question = (type, stem, ...parts) =>
  `<question type="${type}">${text('name', type)}${text('questiontext', stem, 'format="html"')}${parts.join('')}</question>\n`;
export const moodle = (...questions) => `<quiz>${questions.join('')}</quiz>`;
const category = (path) => `<question type="category">${text('category', path)}</question>`;
const choice = (name, words, group) =>
  `<${name}><text>${words}</text><group>${group}</group></${name}>`;
const dataset = (name, ...values) =>
  `<dataset_definition>${text('name', name)}${text('minimum', 1)}${text('maximum', 10)}${text('decimals', 0)}
  <dataset_items>${values.map((value) => `<dataset_item><value>${value}</value></dataset_item>`).join('')}</dataset_items></dataset_definition>`;

const MOODLE = moodle(
  category('$course$/top/Waves'),
  question('random', '1'),
  question('random', '1'),
  question(
    'cloze',
    'A {2:SAC:=Hz#Yes~%50%hz} is {:NM:=1,5:0.1~*#No} or {1:MCV:a\\}~=b &amp;amp; c}.',
  ),
  category('$course$/top/Waves/Sound'),
  question(
    'gapselect',
    'A [[2]] wave is [[3]].',
    ...['light', 'sound'].map((one) => choice('selectoption', one, 1)),
    ...['slow', 'fast'].map((one) => choice('selectoption', one, 2)),
    '<shuffleanswers>0</shuffleanswers>',
  ),
  category('$course$/top/Other'),
  question(
    'shortanswer',
    'Which tide?',
    '<defaultgrade>2.5</defaultgrade>',
    answer('neap*', 100),
    answer('2\\*3', 50),
    answer('spring', 0, text('feedback', 'No')),
  ),
  question(
    'numerical',
    'How far?',
    answer('12', 100, '<tolerance>0.5</tolerance>'),
    '<units><unit><multiplier>1</multiplier><unit_name>m</unit_name></unit><unit><multiplier>100</multiplier><unit_name>cm</unit_name></unit></units>',
  ),
  question(
    'calculatedsimple',
    'Radius {r}, angle {the angle}?',
    answer(
      'pi() * pow({r}, 2) * deg2rad({the angle})',
      100,
      '<tolerance>0.02</tolerance><tolerancetype>1</tolerancetype>',
    ),
    dataset('r', 2, 3),
    dataset('the angle', 30, 60),
  ),
  question('ordering', 'Order these.', answer('ebb', 1), answer('slack', 2), answer('flood', 3)),
  question('stack', 'Integrate.'),
);

const item = (id, declarations, body, after = '') =>
  `<assessmentItem identifier="${id}">${declarations}<itemBody>${body}</itemBody>${after}</assessmentItem>`;
const declared = (id, values, attributes = '', mapping = '') =>
  `<responseDeclaration identifier="${id}" ${attributes}><correctResponse>${values.map((value) => `<value>${value}</value>`).join('')}</correctResponse>${mapping}</responseDeclaration>`;
const choices = (name, ...words) =>
  words.map((one) => `<${name} identifier="${one}">${one}</${name}>`).join('');

const QTI2 = zip({
  'test.xml': `<assessmentTest title="Tides"><testPart><assessmentSection title="Pool"><selection select="1"/>
    <assessmentItemRef href="i/several.xml"/><assessmentItemRef href="i/number.xml"/></assessmentSection></testPart></assessmentTest>`,
  'i/number.xml': item(
    'number',
    declared('R', [9.8], 'baseType="float"'),
    '<p>What is g?</p><p><textEntryInteraction responseIdentifier="R"/></p>',
    '<responseProcessing><equal toleranceMode="relative" tolerance="2 2"><variable identifier="R"/><correct identifier="R"/></equal></responseProcessing>',
  ),
  'i/several.xml': item(
    'several',
    `${declared('R', ['Moon', 'Sun'], 'cardinality="multiple"')}<outcomeDeclaration identifier="MAXSCORE"><defaultValue><value>3</value></defaultValue></outcomeDeclaration>`,
    `<p><img src="a.png" alt="sky"/></p><rubricBlock view="scorer">Both.</rubricBlock><choiceInteraction responseIdentifier="R" shuffle="false"><prompt>Which pull?</prompt>${choices('simpleChoice', 'Moon', 'Sun')}
    <simpleChoice identifier="Mars">Mars<feedbackInline identifier="Mars">Too far.</feedbackInline></simpleChoice></choiceInteraction>`,
  ),
  'i/a.png': IMAGES.get(SMALL),
  'i/gaps.xml': item(
    'gaps',
    declared(
      'A',
      ['neap'],
      '',
      '<mapping><mapEntry mapKey="neap" mappedValue="2"/><mapEntry mapKey="neep" mappedValue="1"/></mapping>',
    ) + declared('B', ['small']),
    `<p>A <textEntryInteraction responseIdentifier="A"/> tide is <inlineChoiceInteraction responseIdentifier="B">${choices('inlineChoice', 'big', 'small')}</inlineChoiceInteraction>.</p>`,
  ),
  'i/pairs.xml': item(
    'pairs',
    declared('R', ['Ebb down', 'Flood up']),
    `<matchInteraction responseIdentifier="R"><prompt>Match.</prompt><simpleMatchSet>${choices('simpleAssociableChoice', 'Flood', 'Ebb')}</simpleMatchSet><simpleMatchSet>${choices('simpleAssociableChoice', 'down', 'up')}</simpleMatchSet></matchInteraction>`,
  ),
  'i/three.xml':
    '<qti-assessment-item identifier="three"><qti-item-body><qti-extended-text-interaction response-identifier="R"><qti-prompt>Why?</qti-prompt></qti-extended-text-interaction></qti-item-body></qti-assessment-item>',
  'i/spot.xml': item('spot', '', '<p>Where?</p><hotspotInteraction responseIdentifier="R"/>'),
});

const run = (words, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t>${words}</w:t></w:r>`;
const listed = (level, ...runs) =>
  `<w:p><w:pPr><w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr></w:pPr>${runs.join('')}</w:p>`;
const level = (depth, format, label) =>
  `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${label}"/></w:lvl>`;
const maths = (name, ...parts) => `<m:${name}>${parts.join('')}</m:${name}>`;
const sign = (words) => maths('r', maths('t', words));
const OFFICE = 'http://schemas.openxmlformats.org';
const SPACES = `xmlns:w="${OFFICE}/wordprocessingml/2006/main" xmlns:m="${OFFICE}/officeDocument/2006/math"`;
const links = (...pairs) =>
  `<Relationships xmlns="${OFFICE}/package/2006/relationships">${pairs.map(([type, target]) => `<Relationship Id="${type}" Type="${OFFICE}/officeDocument/2006/relationships/${type}" Target="${target}"/>`).join('')}</Relationships>`;

/** Word numbers and letters this one itself. */
const WORD = zip({
  '[Content_Types].xml': `<Types xmlns="${OFFICE}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
  '_rels/.rels': links(['officeDocument', 'word/document.xml']),
  'word/_rels/document.xml.rels': links(['numbering', 'numbering.xml']),
  'word/numbering.xml': `<w:numbering ${SPACES}><w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '%1.')}${level(1, 'upperLetter', '%2)')}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
  'word/document.xml': `<w:document ${SPACES}><w:body>${[
    `<w:p>${run('Cells quiz', '<w:b/>')}</w:p>`,
    listed(0, run('How wide is a red cell?')),
    listed(1, run('10'), run('3', '<w:vertAlign w:val="superscript"/>'), run('nm')),
    listed(
      1,
      run('*8', '<w:b/>'),
      '<w:r><w:rPr><w:b/></w:rPr><w:sym w:font="Symbol" w:char="F06D"/></w:r>',
      run('m', '<w:b/>'),
    ),
    listed(
      0,
      run('Which is'),
      maths('oMath', maths('f', maths('num', sign('1')), maths('den', sign('2')))),
      run('?'),
    ),
    listed(1, run('*half'), `<w:del>${run('way')}</w:del>`),
    listed(1, run('a'), run('p', '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>')),
  ].join('')}</w:body></w:document>`,
});

const TYPED = `Week 3

1) Which are true?
1. Tides are periodic.
2. Tides are waves.
a) 1 only
* b) 1 and 2
Feedback: Both hold.

2) Describe a tide.
3) Which declare a pointer?
*a) char*
b) char
*c) int *p

Part B

Q4. Neap tides are weak.
Answer: True
Q5. Name the nearest point.
Answer: perigee
6. Which has no key?
a. one
b. two
`;

const GIFT = `::wrapped::Which is a mineral? {~Shale ~Slate
  ~Marble =Quartz ~Chalk
  ~Coal}

::spaced::Which is soft? {
  ~ = Talc
  ~Diamond

}
$CATEGORY: Words
::gaps::I ate {~=a few~much} pears and {=an =one} apple.
::cloze::It {1:SA:=has been~=was} stolen.

::range::Pi? {#3.1..3.2}

::sum::Solve it. {=x = 2 ~3}
`;

export const FOREIGN = {
  'others.xml': MOODLE,
  'qti2.zip': QTI2,
  'word.docx': WORD,
  'typed.txt': TYPED,
  'loose.gift': GIFT,
};
