/* global window */
// The pages themselves, in Chromium, in a frame whose requests carry no cookie at all.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { after, test } from 'node:test';
import { openChromium, screenshot } from '../support/chromium.js';
import { publishedQuiz } from '../support/quiz.js';
import { connectLms, sessionOf, startTool } from './tool.js';

const tool = await startTool();
const { lms, course, instructor } = await connectLms('canvas');
const student = lms.addPerson({ name: 'Sample Student' });
lms.enrol(course, student, 'student');
const quiz = await publishedQuiz(lms, { course, person: instructor, questions: 2 });
const context = await openChromium();
after(() => context.close());

const logged = [];
tool.onRequest = ({ url, headers }) => {
  logged.push(url);
  delete headers.cookie;
};

async function openAs(person, { sessionStorage }) {
  const page = await context.newPage();
  if (!sessionStorage) {
    await page.addInitScript(() =>
      Object.defineProperty(window, 'sessionStorage', { get: () => window.noSuchStorage() }),
    );
  }
  await page.goto(lms.pageUrl(person, course, quiz.activity));
  return (await page.waitForSelector('#tool-frame')).contentFrame();
}

test('a student answers, reloads and finds the answer saved, with only the LMS to keep a secret', async () => {
  const frame = await openAs(student, { sessionStorage: false });
  await frame.locator('#start-attempt button, button#start-attempt').click();
  const choice = frame.getByRole('radio', { name: 'right 1' });
  const saved = frame
    .page()
    .waitForResponse((reply) => reply.request().method() === 'POST' && reply.ok());
  await frame.waitForFunction(
    () => window.document.readyState === 'complete' && window.document.querySelector('#attempt'),
  );
  await choice.check();
  await saved;
  await Promise.all([frame.waitForNavigation(), frame.evaluate(() => window.location.reload())]);
  assert.equal(await choice.isChecked(), true);
});

test('a teacher follows links, uploads and downloads, and no address holds the secret', async () => {
  const frame = await openAs(instructor, { sessionStorage: true });
  await frame.getByRole('link', { name: 'Course files' }).waitFor();
  const { secret } = sessionOf({ url: frame.url() }).browser;
  const base = /^.*\/s\/[^/]+/.exec(frame.url())[0];
  const loaded = async (selector) => {
    await frame.locator(selector).waitFor({ state: 'attached' });
    await frame.waitForFunction(() => window.document.readyState === 'complete');
  };

  await frame.getByRole('link', { name: 'Course files' }).click();
  await loaded('form:has([type=file])');
  const buffer = Buffer.from(
    'Basalt is a dark rock that forms when lava cools quickly. '.repeat(5000),
  );
  await frame.setInputFiles('[type=file]', { name: 'rocks.txt', mimeType: 'text/plain', buffer });
  await frame.locator('form:has([type=file]) button').click();
  await frame.getByText('rocks.txt').first().waitFor();
  await screenshot(frame.page(), 'no-cookies-upload');

  const download = once(frame.page(), 'download');
  await frame.evaluate(
    (url) => window.location.assign(url),
    `${base}/quizzes/${quiz.id}/grades/export`,
  );
  const [file] = await download;
  assert.match(file.suggestedFilename(), /\.csv$/);
  assert.match(await readFile(await file.path(), 'utf8'), /student/);
  await screenshot(frame.page(), 'no-cookies-download');
  await frame.getByRole('button', { name: 'Go back' }).click();
  await frame.getByText('rocks.txt').first().waitFor();
  assert.ok(!logged.join().includes(secret));

  const elsewhere = await context.newPage();
  await elsewhere.goto(`${base}/quizzes`);
  await elsewhere.getByRole('heading', { name: 'Please open Itemwise again' }).waitFor();
  assert.doesNotMatch(await elsewhere.content(), /Typed quiz/);
});
