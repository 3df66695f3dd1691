import assert from 'node:assert/strict';
import { test } from 'node:test';
import { unzipSync } from 'fflate';
import { pdf, reading, saved } from './fixtures.js';

const read = (...lines) => reading({ 'a.pdf': pdf([lines]) });

test('a ligature is told from the sign that it is named as by its width', async () => {
  assert.deepEqual(
    await read([72, 150, 'Muta#on 3 makes a pa>ern in log3x.', { font: 'Calibri' }]),
    {
      text: 'Mutation 3 makes a pattern in log3x.',
      notices: '',
    },
  );
});

test('words that only look like that fault are never rewritten', async () => {
  const settings = 'Set debug=on, cache=on, force=mass and word2vec.';
  for (const font of ['Helvetica', 'Calibri']) {
    assert.deepEqual(await read([72, 150, settings, { font }]), { text: settings, notices: '' });
  }
  const { text, notices } = await read([72, 150, 'Muta3on and selec3on differ.']);
  assert.equal(text, 'Muta3�on and selec3�on differ.');
  assert.match(notices, /letters or signs are missing.*page 1/);
});

test('Hindi, Thai, Hebrew and Arabic come out as they were typed', async () => {
  assert.deepEqual(await reading(saved('hindi.pdf')), {
    text: '## जल चक्र\n\nसूर्य की किरणों से समुद्र का पानी गर्म होकर वाष्प बनता है। इस प्रक्रिया को वाष्पीकरण कहते हैं। विज्ञान की किताब में इसका चित्र दिया गया है।',
    notices: '',
  });
  assert.ok((await reading(saved('hebrew.pdf'))).text.includes('הים (בעיקר בקיץ) ואחר'));
  const file = unzipSync(saved('libreoffice.zip')['libreoffice.zip'])['scripts.pdf'];
  assert.deepEqual((await reading({ 'a.pdf': file })).text.split('\n\n'), [
    'น้ำที่ผิวทะเลได้รับความร้อนจากดวงอาทิตย์ แล้วระเหยกลายเป็นไอน้ำ',
    'पृथ्वी सूर्य की परिक्रमा करती है। इस गति से ऋतुएँ बदलती हैं।',
    'يتبخر الماء (في الصيف) عند 100 درجة ثم يتكاثف.',
    'המים (H2O) רותחים [בערך] בחום של 100 מעלות.',
  ]);
});

test('Arabic letters that share a glyph keep their order', async () => {
  assert.equal(
    (await reading(saved('arabic.pdf'))).text,
    'لا يغلي الماء إلا عند الحرارة، والسلام للجميع.',
  );
});

test('a page printed by a browser: mixed directions, Thai and fractions', async () => {
  const [arabic, hebrew, thai, ...rest] = (await reading(saved('browser.pdf'))).text.split('\n\n');
  assert.equal(arabic, 'لا يغلي الماء (أي H₂O) إلا عند 100 درجة، والسلام [انظر f(x)] للجميع.');
  assert.ok(hebrew.startsWith('הטמפרטורה (25°C) גבוהה (מאוד), וגם ב(קיץ)'));
  assert.match(hebrew, /<� \d\.$/);
  assert.equal(thai, 'น้ำที่ผิวทะเลได้รับความร้อนจากดวงอาทิตย์ ป่าไม้ฟื้นตัว');
  assert.match(rest.join(' '), /15\/64� for each.*v = \(a \+ b\)\/2�/);
});

test('where the real letters cannot be found, every sentence in the script is marked', async () => {
  // PDF.js takes a tab after an object's number, but the search for the spans does not.
  const odd = saved('hindi.pdf')['hindi.pdf'].toString('latin1').replaceAll(' 0 obj', '\t0 obj');
  const { text, notices } = await reading({ 'a.pdf': Buffer.from(odd, 'latin1') });
  assert.match(notices, /letters or signs are missing/);
  for (const sentence of text.split(/।|\n\n/).filter((one) => /\p{L}/u.test(one)))
    assert.match(sentence, /�/);
});

test('a fraction is marked, and an underline or a table is not', async () => {
  const rule = (left, right, y) => `0.4 w ${left} ${792 - y} m ${right} ${792 - y} l S`;
  const { text, notices } = await read(
    [72, 150, 'The chance is'],
    [140, 143, '15'],
    rule(140, 151, 147.5),
    [140, 157, '64'],
    [155, 150, 'for each child.'],
  );
  assert.equal(text, 'The chance is 15/64� for each child.');
  assert.match(notices, /Fractions or roots are flattened \(page 1\)/);
  const words = (y) => [140, y, 'Twelve eggs'];
  assert.equal((await read(words(150), rule(140, 195, 151), words(162))).notices, '');
  assert.equal((await read(words(150), rule(134, 201, 154), words(164))).notices, '');
});
