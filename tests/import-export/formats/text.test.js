import assert from 'node:assert/strict';
import { test } from 'node:test';
import { IMAGES, read, reasons, shown, SMALL } from './banks.js';

const PNG = IMAGES.get(SMALL).toString('base64');

function withStem(text, format = 'html', { files = '', feedback = '' } = {}) {
  const answer = (word, fraction) => `<answer fraction="${fraction}"><text>${word}</text></answer>`;
  return read(
    'bank.xml',
    `<quiz><question type="truefalse">
      <questiontext format="${format}"><text><![CDATA[${text}]]></text>${files}</questiontext>
      <generalfeedback><text><![CDATA[${feedback}]]></text></generalfeedback>
      ${answer('true', 100)}${answer('false', 0)}</question></quiz>`,
  );
}

async function converts(cases, format) {
  for (const [source, markdown] of cases) {
    const reading = await withStem(source, format);
    assert.equal(reading.bank.items[0]?.stem, markdown, reasons(reading));
    assert.deepEqual(reading.leftOut, [], source);
  }
}

const { raw } = String;

test('formulas keep their TeX, however the LMS stored them', () =>
  converts([
    [raw`Is \( a_1 * b_2 &lt; c \)?`, raw`Is \(a_1 * b_2 < c\)?`],
    [raw`\(a<b\) and \(c>d\)`, raw`\(a<b\) and \(c>d\)`],
    [raw`<p>So \[x^2<br>+ <span>1</span>\] holds</p>`, 'So\n\n\\[x^2 + 1\\]\n\nholds'],
    ['<p>If $$x$$ then</p><p>$$y$$</p>', 'If \\(x\\) then\n\n\\[y\\]'],
    ['It costs $5 or $6', 'It costs $5 or $6'],
    [
      raw`Is <img class="equation_image" src="https://school.test/equation_images/x" data-equation-content="a<\pi"><span class="hidden-readable"><math><mi>a</mi></math></span>?`,
      raw`Is \(a<\pi\)?`,
    ],
    [
      raw`<img class="equation_image" title="\sqrt{2}" src="/equation_images/x">`,
      raw`\(\sqrt{2}\)`,
    ],
    ['<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math>', raw`\(\frac{a}{2}\)`],
    ['<m:math><m:msup><m:mi>x</m:mi><m:mn>2</m:mn></m:msup></m:math>', raw`\(x^{2}\)`],
    ['a <script type="math/tex">x<1</script><script>alert(1)</script>', raw`a \(x<1\)`],
    [raw`<code>grep "\(a\)"</code>`, '`grep "\\(a\\)"`'],
  ]));

test('subscripts and superscripts stay raised and lowered', () =>
  converts([
    ['H<sub>2</sub>O, 10<sup>-3</sup>, the 2<sup>nd</sup>', 'H₂O, 10⁻³, the 2nd'],
    ['V<sub>max</sub>', raw`V\(_{\text{max}}\)`],
    ['2<sup>n<sup>2</sup></sup>', raw`2\(^{\text{n}^{\text{2}}}\)`],
    ['10<span style="vertical-align: super">3</span>', '10³'],
  ]));

test('code, lists and tables keep their shape', () =>
  converts([
    ['<pre>if a:<br>&nbsp;&nbsp;b * c</pre>', '```\nif a:\n  b * c\n```'],
    ['<ul><li>run<pre>a\n\n\n b</pre></li></ul>', '- run\n\n  ```\n  a\n  \n  \n   b\n  ```'],
    ['<p>for x:<br>&nbsp; &nbsp;go<br></p>', 'for x:\\\n&nbsp;&nbsp;&nbsp;go'],
    ['<ol type="I"><li>one</li><li>two</li></ol>', 'I. one\n\nII. two'],
    ['one&nbsp;line &nbsp;only&nbsp;', 'one line only'],
    ['<ol start="3"><li>one</li><li>two</li></ol>', '3. one\n4. two'],
    [
      '<table><tr><td rowspan=2>a|b</td><td></td></tr><tr><td><p>1</p><p>2</p></td></tr></table>',
      '| a\\|b |  |\n| --- | --- |\n| a\\|b | 1 2 |',
    ],
    ['<table><tr><td><p>only layout</p></td></tr></table>', 'only layout'],
  ]));

test('emphasis never leaves stray marks', async () => {
  for (const [html, expected] of [
    ['<b>Note:</b>this', '<strong>Note:</strong>this'],
    ['<b>a </b><b>b</b><i>c</i>', '<strong>a</strong> <strong>b</strong><em>c</em>'],
    ['<b>a</b><strong>b</strong>', '<strong>ab</strong>'],
    ['<b>a<br>b</b>', '<strong>a</strong><br> <strong>b</strong>'],
    [
      '<b style="font-weight:normal"><span style="font-weight:700">a</span> b</b>',
      '<strong>a</strong> b',
    ],
  ]) {
    assert.equal(shown((await withStem(html)).bank.items[0].stem), expected);
  }
});

test('what only looks like markup stays text', async () => {
  await converts([['List<String> and x<y', 'List<String> and x<y']]);
  await converts(
    [['What does <b> do to 2*3*4?', raw`What does <b> do to 2\*3\*4?`]],
    'moodle_auto_format',
  );
  await converts([['<i>a</i> &amp;\n  b', '<i>a</i> \\&amp;\\\n&nbsp;&nbsp;b']], 'plain_text');
  await converts([[raw`**a** \(b_1*c_1*d\) <sub>2</sub>`, raw`**a** \(b_1*c_1*d\) ₂`]], 'markdown');
});

test('images are named by their bytes, and kept once', async () => {
  const files = `<file name="a b.gif" path="/" encoding="base64">${PNG}</file>`;
  const html = `<img src="@@PLUGINFILE@@/a%20b.gif?time=1" alt="x]"><img src="data:image/png;base64,${PNG}">`;
  const { bank } = await withStem(html, 'html', { files });
  assert.equal(bank.items[0].stem, `![x\\]](image:${SMALL})![](image:${SMALL})`);
  assert.deepEqual([...bank.images.keys()], [SMALL]);
});

test('a question is left out rather than shown without a part of it', async () => {
  const file = (bytes) => `<file name="a.png" path="/">${bytes.toString('base64')}</file>`;
  const own = '<img src="@@PLUGINFILE@@/a.png">';
  for (const [html, cause, files] of [
    ['<img src="https://elsewhere.test/a.png">', /on a web site/],
    [own, /not in the file \(a\.png\)/],
    [own, /not a PNG, JPEG/, file(Buffer.from('<svg onload="alert(1)"/>'))],
    [own, /over 5 MB/, file(Buffer.concat([IMAGES.get(SMALL), Buffer.alloc(5 * 2 ** 20)]))],
    ['<video src="a.mp4"></video>', /embedded media .*<video>/],
    ['<iframe src="x"></iframe>', /<iframe>/],
    ['<a href="@@PLUGINFILE@@/song.mp3">listen</a>', /recording/],
    ['<table><tr><td>a<td><pre>b</pre></table>', /table with a block of code/],
    ['<div>'.repeat(101), /nested more than 100/],
    ['word '.repeat(5000), /more than 20,000 characters/],
  ]) {
    const reading = await withStem(`Which? ${html}`, 'html', { files });
    assert.deepEqual([reading.bank.items, reading.bank.images.size], [[], 0]);
    assert.match(reasons(reading), cause);
  }
});

test('lesser losses keep the question, and are listed', async () => {
  for (const [html, feedback, cause] of [
    ['Which is <u>not</u>?', '', /Underlined/],
    ['See <a href="$WIKI_REFERENCE$/pages/notes">notes</a>', '', /link "notes"/],
    ['Which?', 'See <img src="gone.png">', /feedback held an image/],
  ]) {
    const reading = await withStem(html, 'html', { feedback });
    assert.deepEqual([reading.bank.items.length, reading.leftOut[0].kept], [1, true]);
    assert.match(reasons(reading), cause);
  }
});
