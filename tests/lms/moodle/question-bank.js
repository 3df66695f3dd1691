// A real Moodle's question bank, through its own pages in a browser.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';

const MOODLE_FORMATS = { moodle: 'xml', gift: 'gift', aiken: 'aiken' };
const QUESTIONS = '/question/bank';

export async function signInBrowser(page, site, { username, password }) {
  const login = `${site}/login/index.php`;
  const html = await (await page.request.get(login)).text();
  const logintoken = /name="logintoken" value="(\w+)"/.exec(html)[1];
  await page.request.post(login, { form: { username, password, logintoken }, maxRedirects: 0 });
}

/** Turns the MathJax filter on, as it is on a new site, and resolves to the way to undo that. */
export async function enableMathJax(page, site) {
  await page.goto(`${site}/admin/filters.php`);
  const form = page.locator('form:has([value=mathjaxloader]):has([name=newstate])');
  const was = await form.locator('[name=newstate]').inputValue();
  const sesskey = await form.locator('[name=sesskey]').inputValue();
  const set = (newstate) =>
    page.request.post(`${site}/admin/filters.php`, {
      form: { action: 'setstate', filterpath: 'mathjaxloader', newstate, sesskey },
    });
  await set('1');
  return () => set(was);
}

/** Makes an empty course, and gives what can be done with its bank. */
export async function newQuestionBank(page, site) {
  const open = (path) => page.goto(site + path, { waitUntil: 'domcontentloaded' });

  /** Posts the page's form with these fields changed, and resolves to the reply. */
  async function submit(values) {
    const [action, fields] = await page.$eval('#region-main form.mform', (form) => [
      form.getAttribute('action'),
      Object.fromEntries(new FormData(form)),
    ]);
    const address = new URL(action, page.url()).href;
    return page.request.post(address, { form: { ...fields, ...values } });
  }

  const name = `itemwise-${randomBytes(4).toString('hex')}`;
  await open('/course/edit.php?category=0');
  const course = await submit({ fullname: name, shortname: name, visible: 0, saveanddisplay: 1 });
  const courseId = /"courseId":(\d+)/.exec(await course.text())[1];
  assert.notEqual(courseId, '1', 'Moodle made no course');

  async function upload(fileName, buffer) {
    const [, repository] = /"id":"?(\d+)"?,"name":"[^"]*","type":"upload"/.exec(
      await page.content(),
    );
    const reply = await page.request.post(`${site}/repository/repository_ajax.php?action=upload`, {
      multipart: {
        repo_upload_file: { name: fileName, mimeType: 'text/plain', buffer },
        repo_id: repository,
        itemid: await page.inputValue('[name=newfile]'),
        sesskey: await page.inputValue('.mform [name=sesskey]'),
      },
    });
    assert.equal((await reply.json()).error, undefined);
  }

  return {
    /** Resolves to how many questions Moodle says that it imports. */
    async import(format, bytes) {
      await open(`${QUESTIONS}/importquestions/import.php?courseid=${courseId}`);
      await upload(format === 'moodle' ? 'bank.xml' : 'bank.txt', Buffer.from(bytes));
      const html = await (await submit({ format: MOODLE_FORMATS[format], submitbutton: 1 })).text();
      assert.doesNotMatch(html, /class="(importerror|errormessage)|data-rel="debugging"/);
      return Number(/Importing (\d+) questions from file/.exec(html)?.[1]);
    },

    async export(format) {
      await open(`${QUESTIONS}/exportquestions/export.php?courseid=${courseId}`);
      const top = page.locator('#id_category option', { hasText: `Top for ${name}` });
      const category = await top.getAttribute('value');
      const reply = await submit({ format: MOODLE_FORMATS[format], category, submitbutton: 1 });
      const [, address] = /href="([^"]*\/question\/export\/[^"]*)"/.exec(await reply.text());
      return (await page.request.get(address)).body();
    },

    /** The ids of the questions, in the order that they were made. */
    async questionIds() {
      const xml = String(await this.export('moodle'));
      const ids = [...xml.matchAll(/<!-- question: ([1-9]\d*)/g)].map(([, id]) => Number(id));
      return ids.sort((one, other) => one - other);
    },

    /** Previews a question, and chooses the option that `isChosen` accepts. */
    async answer(id, isChosen) {
      await open(`${QUESTIONS}/previewquestion/preview.php?id=${id}&courseid=${courseId}`);
      for (const option of await page.locator('.answer > div').all()) {
        if (isChosen(await option.innerHTML())) await option.locator('[type=radio]').check();
      }
      await page.click('[name=finish]');
      await page.locator('.que .outcome').waitFor();
      await page.waitForLoadState();
      return page.locator('.que');
    },

    async remove() {
      await open(`/course/delete.php?id=${courseId}`);
      await page.getByRole('button', { name: 'Delete', exact: true }).click();
      await page.getByText('has been completely deleted').waitFor();
    },
  };
}
