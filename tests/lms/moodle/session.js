// A real Moodle's forms and web service, without scripts.
import assert from 'node:assert/strict';
import { Browser } from '#itemwise/sandbox/client/browser';
import { all, postForm } from '../../support/quiz.js';

/** Moodle shows a form again, with status 200, when it refuses it. */
function accepted(page) {
  const complaints = all(page, '.errormessage, .invalid-feedback, .loginerrors, #loginerrormessage')
    .map((element) => element.textContent.trim())
    .filter(Boolean);
  const where = page.url.split('?')[0];
  assert.ok(page.status === 200 && !complaints.length, `${where} (${page.status}): ${complaints}`);
  return page;
}

export async function signIn(site, { username, password }) {
  const browser = new Browser();
  const open = async (path) => accepted(await browser.open(site + path));
  const submit = async (path, button, values) =>
    accepted(await (await open(path)).submit(button, values));
  const profile = await submit('/user/edit.php', '#login', { username, password });
  const valueOf = (name) => profile.document.querySelector(`.mform [name=${name}]`).value;
  const sesskey = valueOf('sesskey');
  return {
    userId: valueOf('id'),
    sesskey,
    open,
    submit,
    post: async (path, fields) =>
      accepted(await postForm(browser, site + path, { ...fields, sesskey })),
  };
}

/** `{a: [{b: 1}]}` as PHP reads it: `a[0][b]=1`. */
const flatten = (value, name) =>
  typeof value === 'object'
    ? Object.entries(value).flatMap(([key, one]) => flatten(one, name ? `${name}[${key}]` : key))
    : [[name, value]];

export function webService(site, token) {
  async function send(path, body) {
    const reply = await (await fetch(site + path, { method: 'POST', body })).json();
    assert.ok(!reply?.errorcode, `${body.get('wsfunction') ?? path}: ${JSON.stringify(reply)}`);
    return reply;
  }
  return {
    call(wsfunction, values) {
      const fields = { ...values, wsfunction, wstoken: token, moodlewsrestformat: 'json' };
      return send('/webservice/rest/server.php', new URLSearchParams(flatten(fields)));
    },
    /** Resolves to the id of a draft area, which a form's file field takes. */
    async upload(name, bytes) {
      const body = new FormData();
      body.set('token', token);
      body.set('file', new Blob([bytes]), name);
      return (await send('/webservice/upload.php', body))[0].itemid;
    },
  };
}
