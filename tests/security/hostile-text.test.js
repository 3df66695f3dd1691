// Walks the route list and every link and form that it leads to, so that new pages are covered unasked.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { symbols } from 'pino';
import { SMTPServer } from 'smtp-server';
import { log } from '#itemwise/plumbing/log';
import { routes } from '#itemwise/web/routes';
import { invite } from '#itemwise/workflows/install/invitations';
import { sendDueDigests } from '#itemwise/workflows/reports/digest';
import { Page } from '#itemwise/sandbox/client/browser';
import { eventually } from '../support/eventually.js';
import { all } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { hostileCourse, hostileModel } from './hostile-course.js';
import { assertInertFile, assertInertPage, hostile, KEYS } from './hostile.js';
import { addressesIn, getRoutes } from './visitors.js';

const mails = [];
const smtp = new SMTPServer({
  disabledCommands: ['AUTH', 'STARTTLS'],
  disableReverseLookup: true,
  onData: async (stream, _session, done) =>
    done(void mails.push((await stream.toArray()).join(''))),
});
await once(smtp.listen(0, '127.0.0.1'), 'listening');
const model = await hostileModel();
Object.assign(process.env, model.env);
const stack = await useStack({
  env: { SMTP_URL: `smtp://127.0.0.1:${smtp.server.address().port}` },
});
after(() => Promise.all([smtp.close(), model.close()]));

const logged = [];
Object.assign(log, { level: 'debug', [symbols.streamSym]: { write: (line) => logged.push(line) } });

const lms = await stack.addLms('moodle');
const { busy, pages } = await hostileCourse(lms);
const urlOf = await addressesIn(lms, busy);
const shown = { pages: [], files: [] };

let skipped = 0;
const realNow = performance.now.bind(performance);
performance.now = () => realNow() + skipped;

/** An address without its token and ids, by which those that are alike are told. */
const shapeOf = (url) =>
  url.replace(/^.*\/s\/[^/]+|#.*|notice=[^&]*/g, '').replace(/[0-9a-f]{24,}/g, ':id');

/** Fetches an address and checks whatever comes back. Gives the page, if it is one. */
async function check({ url, body }) {
  const reply = await fetch(url, { method: body ? 'POST' : 'GET', body });
  const where = `${body ? 'POST' : 'GET'} ${shapeOf(url).slice(0, 100)}`;
  if (reply.status === 429) {
    // There are more exports here than one person may make in a minute.
    skipped += 60_000;
    return check({ url, body });
  }
  assert.ok(
    reply.status < 500,
    `${where} failed: ${logged.findLast((line) => line.includes('"err"'))}`,
  );
  assert.equal(reply.headers.get('x-hostile'), null, where);
  const bytes = Buffer.from(await reply.arrayBuffer());
  const disposition = reply.headers.get('content-disposition');
  if (disposition) {
    assert.doesNotMatch(disposition, /%(0[0-9A-F]|1[0-9A-F]|E2%80%AE)/i, where);
    shown.files.push(
      assertInertFile(/filename="?(.*?\.\w+)"?(; filename\*|$)/.exec(disposition)[1], bytes),
    );
  } else if (/html/.test(reply.headers.get('content-type'))) {
    const page = new Page(null, reply.url, reply.status, reply.headers, String(bytes));
    assertInertPage(page.html, where);
    shown.pages.push(page);
    return page;
  } else JSON.parse(bytes);
}

const faults = new Set();
const visit = (request) =>
  check(request).catch(({ message }) => void faults.add(message.slice(0, 600)));

/** Runs a whole walk, so that one run names every fault. */
const sweep = (name, walk) =>
  test(name, async () => {
    faults.clear();
    await walk();
    assert.deepEqual([...faults], []);
  });

/** Lets through the first few of each kind. */
function firstFew(most) {
  const counts = new Map();
  return (kind) => counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) <= most;
}

/** A form for each of a GET form's choices, such as the formats of an export. */
const choicesOn = (page) =>
  all(page, 'form[method=get] [type=radio]').map(
    (radio) =>
      page.submission(radio.closest('form'), {
        [radio.getAttribute('name')]: radio.getAttribute('value'),
      }).url,
  );

sweep('every page and download shows it as text', async () => {
  const setup = `${stack.url}/setup/${await invite({ id: lms.institutionId, name: hostile('institution') })}`;
  const queue = new Set([...getRoutes.map(urlOf), ...pages, busy.taking.url, setup]);
  const wanted = firstFew(8);
  for (const url of queue) {
    const page = await visit({ url });
    if (!page) continue;
    const links = all(page, 'a[href]').map(
      (link) => new URL(link.getAttribute('href'), page.url).href,
    );
    for (const next of [...links, ...choicesOn(page)].map((link) => link.split('#')[0])) {
      if (next.startsWith(`${stack.url}/s/`) && !queue.has(next) && wanted(shapeOf(next)))
        queue.add(next);
    }
  }
});

test('that walk met the text of every source', () => {
  const assertShows = (texts, sources) => {
    for (const source of sources.split(' '))
      assert.ok(
        texts.some((text) => text.includes(`${source}<x-hostile>`)),
        `Nothing shows the ${source}.`,
      );
  };
  assertShows(
    shown.pages.map(({ text }) => text),
    'course student section lecture upload quiz item concept model institution bank id question choice exam',
  );
  assertShows(shown.files, 'course student assignment quiz item model bank question');
});

test('the digest has it as text, and in no header of its own', async () => {
  await sendDueDigests(new Date(Date.now() + 24 * 3600_000));
  await eventually(() => assert.equal(mails.length, 1));
  const [head] = mails[0].split('\r\n\r\n');
  assert.match(head, /^Content-Type: text\/plain/m);
  assert.doesNotMatch(head, /^X-Hostile/im);
  const quoted = mails[0].replaceAll('=\r\n', '');
  assert.match(quoted, /quiz<x-hostile>/);
  assert.doesNotMatch(quoted, /=\?UTF-8\?B|=1B|=C2=9B|=E2=80=AE/);
});

sweep('every form takes it as text, or refuses it', async () => {
  const wanted = firstFew(1);
  const typed =
    'textarea[name], input[name]:is([type=text], [type=search], [type=email], :not([type]))';
  const forms = shown.pages.flatMap((page) =>
    all(page, 'form').flatMap((form) => {
      const names = [...form.querySelectorAll(typed)].map((field) => field.getAttribute('name'));
      const { url } = page.submission(form);
      return names.length > 0 && url.includes('/s/') && wanted(shapeOf(url).split('?')[0])
        ? { page, form, names }
        : [];
    }),
  );
  assert.ok(forms.length > 5);
  for (const { page, form, names } of forms) {
    for (const text of [hostile('typed'), ...KEYS]) {
      const values = {};
      for (const name of new Set(names))
        values[name] = names
          .filter((other) => other === name)
          .map((_, n) => (n ? `${text} ${n}` : text));
      await visit(page.submission(form, values));
    }
  }
  for (const route of getRoutes) await visit({ url: urlOf(route) });
});

sweep('no route takes an operator or a key from its address or fields', async () => {
  const names = new Set(
    shown.pages.flatMap((page) => all(page, '[name]').map((field) => field.getAttribute('name'))),
  );
  const fields = (spell) => new URLSearchParams([...names, ...KEYS].slice(0, 400).map(spell));
  const bodies = [fields((name) => [`${name}[$ne]`, 'x']), fields((name) => [name, '__proto__'])];
  bodies[0].append('__proto__[hostile]', '1');
  for (const route of routes.filter(({ path }) => !/delete$/.test(path))) {
    const ask = (url, body) =>
      visit(
        route.method === 'post'
          ? { url, body }
          : {
              url: `${url}?${String(body)
                .slice(0, 8000)
                .replace(/&[^&]*$/, '')}`,
            },
      );
    for (const body of bodies) await ask(urlOf(route), body);
    for (const key of route.path.includes(':') ? ['__proto__', '$ne'] : []) {
      await ask(urlOf({ path: route.path.replace(/:\w+(?!.*:)/, key) }), bodies[1]);
    }
  }
  assert.equal({}.hostile, undefined);
});

test('none of it reaches the log, nor does a token', () => {
  assert.ok(logged.length > 100);
  const token = busy.quiz.base.split('/').at(-1).slice(0, 30);
  for (const line of logged) {
    JSON.parse(line);
    assert.doesNotMatch(line, /x-hostile/i);
    assert.ok(!line.includes(token), line);
  }
});
