// From a file to a grade, to paper and back to a file, inside the LMS's frame.
/* global document, location, addEventListener, window */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { MOODLE_BANK, png } from '../../support/bank-files.js';
import { openChromium, screenshot } from '../../support/chromium.js';
import { eventually } from '../../support/eventually.js';
import { assign, draftQuiz, typedQuestion } from '../../support/quiz.js';
import { useStack } from '../../support/stack.js';
import { everyKind, read, SAMPLE, write } from '../formats/banks.js';

const browser = await openChromium({ slowMo: 0 });
after(() => browser.close());
const stack = await useStack();
const lms = await stack.addLms('moodle');
const quiz = await draftQuiz(lms, { questions: 0 });
const page = await browser.newPage();
const tool = page.frameLocator('#tool-frame');

const upload = (name, content) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(content),
});
const widthOf = (image) =>
  image.evaluate((element) => element.decode().then(() => element.naturalWidth));

async function assertFitsPhone(name) {
  await screenshot(page, `banks-${name}-desktop`);
  await page.setViewportSize({ width: 320, height: 700 });
  await screenshot(page, `banks-${name}-phone`);
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= 320),
    `${name} scrolls sideways`,
  );
  await page.setViewportSize({ width: 1100, height: 900 });
}

test('an instructor imports a bank and adds an image of their own', async () => {
  await page.goto(`${quiz.base}/quizzes/${quiz.id}`);
  await page.click('#import-here');
  await page.getByLabel('Question file').setInputFiles(upload('rocks.xml', MOODLE_BANK));
  await assertFitsPhone('upload');
  await page.getByRole('button', { name: 'Upload and check' }).click();
  assert.equal(await widthOf(page.getByAltText('Four flat layers')), 900);
  await assertFitsPhone('preview');
  await page.getByRole('button', { name: 'Import 3 questions' }).click();

  await page.getByRole('link', { name: 'Edit question 2' }).click();
  await page.getByText('Add an image').click();
  await page.getByLabel('Image file').setInputFiles(upload('basalt.png', png(2, 200, 150)));
  await page.getByLabel('Description').fill('A dark [fine] rock');
  await screenshot(page, 'banks-adding-desktop');
  await page.click('#add-image');
  assert.equal(await widthOf(page.getByAltText('A dark [fine] rock')), 200);
  await assertFitsPhone('edit');
  await page.getByLabel('Concept').press('Enter');
  await page.click('#approve-all');
  await page.getByText('3 of 3 approved').waitFor();
  await assertFitsPhone('review');
  quiz.activity = await assign(lms, quiz);
});

test('a student sees the images and is graded', async () => {
  const [student] = lms.sample.students;
  await page.goto(lms.pageUrl(student, quiz.course, quiz.activity));
  await tool.locator('#start-attempt button').click();
  assert.equal(await widthOf(tool.getByAltText('Four flat layers')), 900);
  assert.equal(await widthOf(tool.getByAltText('A dark [fine] rock')), 200);
  await page.goto(page.frame('tool-frame').url());
  await assertFitsPhone('taking');
  for (const name of ['The lowest', 'False', /square root/])
    await page.getByRole('radio', { name }).check();
  await page.click('#submit-attempt');
  await page.click('#confirm-submit');
  await eventually(() => assert.equal(lms.grade(quiz.activity, student)?.score.toFixed(2), '6.67'));
});

test('the export downloads inside the frame, and reads back', async () => {
  await page.goto(lms.pageUrl(quiz.person, quiz.course, quiz.activity));
  await tool.getByRole('link', { name: 'Print and export' }).click();
  await tool.locator('[data-format=qti]').click();
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    tool.locator('#download').click(),
  ]);
  const { bank } = await read(file.suggestedFilename(), readFileSync(await file.path()));
  assert.deepEqual(
    bank.items.map(({ answer }) => answer),
    [0, 1, 1],
  );
  assert.equal(bank.images.size, 3);
});

test("the frame prints itself, without the session's address", async () => {
  await tool.locator('#paper').click();
  await tool.locator('#print').waitFor();
  const frame = page.frame('tool-frame');
  await frame.evaluate(() =>
    addEventListener('beforeprint', () => (window.printedAt = location.pathname)),
  );
  await tool.locator('#print').click();
  assert.equal(await frame.evaluate(() => window.printedAt), '/');
});

test('on paper no question is split over pages', async () => {
  for (let n = 4; n <= 16; n++) await quiz.post('/items/new', typedQuestion(n));
  const printed = async (path) => {
    await page.goto(`${quiz.base}/quizzes/${quiz.id}/${path}`);
    const name = path.replace('/', '-');
    await assertFitsPhone(name);
    const pdf = await page.pdf({ format: 'A4' });
    assert.ok((await page.evaluate(() => location.href)).endsWith(path));
    if (process.env.SCREENSHOTS)
      writeFileSync(join(process.env.SCREENSHOTS, `banks-${name}.pdf`), pdf);
    const file = await getDocument({ data: new Uint8Array(pdf) }).promise;
    return Promise.all(
      Array.from({ length: file.numPages }, async (_, at) => {
        const { items } = await (await file.getPage(at + 1)).getTextContent();
        return items.map(({ str, hasEOL }) => (hasEOL ? `${str}\n` : str)).join('');
      }),
    );
  };
  const sheets = await printed('paper');
  assert.ok(sheets.length >= 3);
  assert.match(sheets[0], /Name/);
  assert.doesNotMatch(sheets.join(), /Print|Itemwise|Explanation/);
  for (let n = 4; n <= 16; n++) {
    const sheet = sheets.find((text) => text.includes(`number ${n}?`));
    for (const option of typedQuestion(n).option) assert.match(sheet, new RegExp(`${option}\\b`));
  }
  assert.match((await printed('paper/key'))[0], /Key to Typed quiz.*[A-C] The lowest/s);
});

test('each kind is previewed, and a pasted quiz is imported by keyboard', async () => {
  await page.emulateMedia({ media: 'screen' });
  await page.goto(`${quiz.base}/bank/import`);
  const { bytes } = await write('moodle', { ...SAMPLE, items: everyKind() });
  await page.getByLabel('Question file').setInputFiles(upload('kinds.xml', bytes));
  await page.getByRole('button', { name: 'Upload and check' }).click();
  await page.getByText('perigee').waitFor();
  await assertFitsPhone('kinds');

  await page.goto(`${quiz.base}/bank/import`);
  await page.getByLabel('Or paste questions').fill('1. Which is igneous?\na. Shale\n*b. Basalt');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Import 1 question' }).press('Enter');
  await page.getByText('0 of 1 approved').waitFor();
});
