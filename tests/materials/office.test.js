import assert from 'node:assert/strict';
import { test } from 'node:test';
import { docx, extract, pptx, reading, saved, shape, textOf } from './fixtures.js';

const { raw } = String;
const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;

test('Word: a symbol font gives its signs, however it is applied', async () => {
  assert.match(await textOf(saved('blood.docx')), /about 8 μm across\. The β chain/);
  const styles = `<w:styles><w:style w:styleId="Greek"><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>
    <w:style w:styleId="Unit"><w:basedOn w:val="Greek"/></w:style></w:styles>`;
  const body = `<w:p>${run('Use 5 k')}${run('W', '<w:rStyle w:val="Unit"/>')}<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>${run(' off')}</w:p>`;
  assert.deepEqual(await reading({ 'a.docx': docx(body, { 'word/styles.xml': styles }) }), {
    text: 'Use 5 kΩ→ off',
    notices: '',
  });
});

test('PowerPoint: the symbol font draws only the private range', async () => {
  const text = '<a:r><a:rPr><a:sym typeface="Symbol"/></a:rPr><a:t>Add 50 \uF06Dg more</a:t></a:r>';
  assert.equal(
    await textOf({ 'a.pptx': pptx([{ shapes: shape('body', text) }]) }),
    'Add 50 μg more',
  );
});

test('HTML saved from Word keeps its symbols', async () => {
  const page =
    '<p>Add 8 <span style="font-family:Symbol">m</span>m of <font face="Symbol">b</font>.';
  assert.equal(await textOf({ 'a.html': page }), 'Add 8 μm of β.');
});

test('an unknown sign and an embedded equation are marked, each with its notice', async () => {
  const body = `<w:p>${run('Press ')}<w:r><w:sym w:font="Webdings" w:char="F034"/></w:r></w:p>
    <w:p>${run('The area is ')}<w:r><w:object/></w:r></w:p>`;
  const { text, notices } = await reading({ 'a.docx': docx(body) });
  assert.equal(text, 'Press �\n\nThe area is �');
  assert.match(notices, /Some signs could not be read.*An embedded equation/);
});

test('a broken formula is marked, and the rest of the file is read', async () => {
  const { text, notices } = await reading({
    'a.html': '<p>Use <math><mfrac><mi>a</mi></mfrac></math>.<p>Ice floats.',
  });
  assert.equal(text, 'Use \\(�\\).\n\nIce floats.');
  assert.match(notices, /An embedded equation/);
});

test('SmartArt is an outline, in slides and in Word', async () => {
  assert.match(
    await textOf(saved('soil.pptx')),
    /- Frost cracks the rock\n- Lichens add acid\n- Worms mix in humus/,
  );
  const point = (id, text) => `<pt modelId="${id}"><t><p><r><t>${text}</t></r></p></t></pt>`;
  const link = (from, to, order) => `<cxn srcId="${from}" destId="${to}" srcOrd="${order}"/>`;
  const parts = {
    'word/_rels/document.xml.rels':
      '<Relationships><Relationship Id="d" Target="data.xml"/></Relationships>',
    'word/data.xml': `<dataModel><pt modelId="0" type="doc"/>${point(1, 'Slate')}${point(2, 'Basalt')}${point(3, 'Rock')}
      ${link(3, 1, 1)}${link(3, 2, 0)}${link(0, 3, 0)}</dataModel>`,
  };
  const body =
    '<w:p><w:r><w:drawing><a:graphicData uri="x/diagram"><relIds r:dm="d"/></a:graphicData></w:drawing></w:r></w:p>';
  assert.equal(await textOf({ 'a.docx': docx(body, parts) }), '- Rock\n   - Basalt\n   - Slate');
});

test('Word: tracked deletions are left out, and a text box is read once', async () => {
  const box = `<w:txbxContent><w:p>${run('Boxed.')}</w:p></w:txbxContent>`;
  const body = `<w:p>${run('Take ')}<w:del>${run('5')}</w:del><w:ins>${run('6')}</w:ins><w:r><mc:AlternateContent>
    <mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r></w:p>`;
  assert.equal(await textOf({ 'a.docx': docx(body) }), 'Take 6\n\nBoxed.');
});

test('Word: equations become TeX', async () => {
  const part = (name, inner) =>
    `<m:${name}>${inner.startsWith('<') ? inner : `<m:r><m:t>${inner}</m:t></m:r>`}</m:${name}>`;
  const power = part('sSup', part('e', 'x') + part('sup', '10'));
  const sum = part(
    'nary',
    `<m:naryPr><m:chr m:val="∑"/></m:naryPr>${part('sub', 'i')}${part('e', part('d', part('e', '5%')))}`,
  );
  const body = `<w:p>${part('oMath', part('rad', part('deg', '3') + part('e', power)) + sum)}</w:p>`;
  assert.equal(await textOf({ 'a.docx': docx(body) }), raw`\(\sqrt[3]{x^{10}}\sum_i{(5\%)}\)`);
});

test('files as LibreOffice saves them read as the script-made ones do', async () => {
  const { documents } = await extract({
    ...saved('doses.docx'),
    ...saved('deck.pptx'),
    ...saved('libreoffice.zip'),
  });
  const text = (path) =>
    documents
      .find((one) => one.path === path)
      .passages.map((one) => one.text)
      .join('\n');
  const again = (name) => text(`libreoffice.zip/${name}`).replace(/^##/, '#');

  const doses = raw`# Doses

The dose is 50 μg a day. The α cells number 10³ in all. Water is wet.

Shown.

1. Weigh it.
2. Dissolve it.
- Keep it cold.

The rate is \(\frac{d}{t}\) at rest.

| Drug | Dose |
| --- | --- |
| Iodine | 150 |`;
  assert.deepEqual(
    [text('doses.docx'), again('doses.docx'), again('doses.odt')],
    [doses, doses, doses],
  );
  const withoutEquation = doses.replace(raw`\(\frac{d}{t}\)`, '�');
  assert.deepEqual([again('doses.doc'), again('doses.rtf')], [withoutEquation, withoutEquation]);
  assert.match(again('doses.pdf'), /50 μg a day\. The α cells number 10³[^]*rate is d\/t� at rest/);

  const slide = '# Doses\n\n- The dose is 50 μg for 10³ cells.\n\nSay it twice.';
  const chart = '# Rain\n\nWet days\n\nShare of days\n\n|  | Oslo | Lima |\n| --- | --- | --- |';
  assert.equal(text('deck.pptx'), `${slide}\n${chart}\n| May | 25% | 2% |\n| June | 40% | 1% |`);
  // LibreOffice keeps no format with a chart's numbers.
  const resaved = `${slide}\n${chart}\n| May | 0.25 | 0.02 |\n| June | 0.4 | 0.01 |`;
  assert.deepEqual(
    [again('deck.pptx'), again('deck.odp'), again('deck.ppt')],
    [resaved, resaved, `${slide}\n\uFFFD`],
  );
});

test('PPT: a hidden slide and its notes are left out', async () => {
  const { documents } = await extract(saved('hidden-slide.zip'));
  const text = JSON.stringify(documents[0].passages);
  assert.match(text, /Which rock floats[^]*Basalt is dark[^]*Pass the sample/);
  assert.doesNotMatch(text, /pumice|Reveal/);
});
