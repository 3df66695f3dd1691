import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { decodeProtectedHeader } from 'jose';
import { nextPageUrl } from '#itemwise/lms/paging';
import { SCOPES } from '#itemwise/lms/scopes';
import { NotSent } from '#itemwise/lms/service-client';
import { rotateSigningKey } from '#itemwise/store/signing-keys';
import { deepLinkReturn, serviceClientFor } from '#itemwise/workflows/launch/services';
import { connectLms, courseOf, sessionOf, startTool } from './tool.js';

const tool = await startTool();
const ROSTER_TYPE = 'application/vnd.ims.lti-nrps.v2.membershipcontainer+json';
const QUIZ = { quizId: 'q1', title: 'Cells', points: 20, tag: 'a-tag', closesAt: null };

async function connect(kind) {
  const site = await connectLms(kind);
  const { lms, instructor: person, installed } = site;
  const course = await courseOf(await lms.launch({ person, course: site.course }));
  const client = await serviceClientFor(course);
  const atLaunch = lms.requests.length;
  const tokenRequests = () =>
    lms.requests.slice(atLaunch).filter(({ url }) => installed.tokenUrl.endsWith(url));
  const roster = () =>
    client.request(course.rosterUrl, SCOPES.roster, { headers: { accept: ROSTER_TYPE } });
  return { ...site, client, tokenRequests, roster };
}

const notSent = (words) => (error) => error instanceof NotSent && words.test(error.message);

async function openPicker({ lms, course, instructor: person }) {
  const page = await lms.launch({ person, course, placement: 'assignment_selection' });
  const session = sessionOf(page);
  return { page, session, answer: (quiz) => deepLinkReturn(session.ticket, session, quiz) };
}

for (const kind of ['canvas', 'moodle']) {
  describe(kind, async () => {
    const site = await connect(kind);
    const { lms, installed, client, roster, tokenRequests } = site;

    test('ten calls at once share one token, and all renew it once when it dies', async () => {
      for (const expected of [1, 2]) {
        const replies = await Promise.all(Array.from({ length: 10 }, roster));
        assert.deepEqual([...new Set(replies.map(({ status }) => status))], [200]);
        assert.equal(tokenRequests().length, expected);
        lms.expireTokens();
      }
    });

    test('a failed token request says that nothing was sent, and is not remembered', async () => {
      lms.injectFaults({ share: 1, kinds: ['500'], match: /token/, times: 1 });
      await assert.rejects(roster(), notSent(/no service token \(status 500\)/));
      assert.equal((await roster()).status, 200);
    });

    test('a lost reply is not passed off as unsent', async () => {
      lms.injectFaults({ share: 1, kinds: ['lost'], times: 1 });
      await assert.rejects(roster(), (error) => !(error instanceof NotSent));
    });

    test('a withdrawn scope is named', async () => {
      installed.tool.scopes = installed.tool.scopes.filter((scope) => scope !== SCOPES.results);
      await assert.rejects(client.request(lms.url, SCOPES.results), notSent(/"result.readonly"/));
    });

    test('no token goes to another host', async (t) => {
      tool.onRequest = t.mock.fn();
      t.after(() => (tool.onRequest = null));
      await assert.rejects(client.request(tool.url, SCOPES.roster), notSent(/go nowhere else/));
      assert.equal(tool.onRequest.mock.callCount(), 0);
    });

    test('Deep Linking makes a graded assignment that opens the quiz', async () => {
      const { page, answer } = await openPicker(site);
      const closesAt = new Date('2031-03-09T10:00:00Z');
      const { url, jwt } = await answer({ ...QUIZ, closesAt });
      const form = await page.browser.go({ url, body: new URLSearchParams({ JWT: jwt }) });
      await form.submit('#save-activity');
      const activity = site.course.activities.at(-1);
      const { scoreMaximum, resourceId, tag } = lms.column(activity);
      assert.deepEqual([scoreMaximum, resourceId, tag], [20, 'q1', 'a-tag']);
      assert.deepEqual([activity.title, activity.custom.quiz_id], ['Cells', 'q1']);
      assert.deepEqual([activity.lockAt, activity.unlockAt], [undefined, undefined]);
      assert.equal(activity.dueAt, kind === 'canvas' ? closesAt.toISOString() : undefined);
    });
  });
}

test('two pickers keep their own return addresses, and a ticket serves only its owner', async () => {
  const site = await connect('canvas');
  const [first, second] = [await openPicker(site), await openPicker(site)];
  assert.notEqual((await first.answer(QUIZ)).url, (await second.answer(QUIZ)).url);
  for (const field of ['personId', 'courseId', 'institutionId']) {
    const stranger = { ...first.session, [field]: 'another' };
    await assert.rejects(deepLinkReturn(first.session.ticket, stranger, QUIZ), /no longer waiting/);
  }
});

test('a token is renewed before it expires', async () => {
  const { lms, roster, tokenRequests } = await connect('canvas');
  lms.settings.tokenSeconds = 1;
  await roster();
  await sleep(920);
  await roster();
  assert.equal(tokenRequests().length, 2);
  assert.ok(lms.requests.every(({ status }) => status !== 401));
});

test("Moodle's failure to download our keys names the setting", async () => {
  const { lms, roster } = await connect('moodle');
  lms.settings.keysetReachable = false;
  await assert.rejects(roster(), notSent(/HTTP security/));
});

test('a new signing key is published before it signs, and the old one after it stops', async (t) => {
  const { answer } = await openPicker(await connect('canvas'));
  const signing = async () => decodeProtectedHeader((await answer(QUIZ)).jwt).kid;
  const published = async () => {
    const { keys } = await (await fetch(`${tool.url}/lti/keys`)).json();
    for (const key of keys) assert.deepEqual(Object.keys(key).sort().join(), 'alg,e,kid,kty,n,use');
    return keys.map(({ kid }) => kid);
  };
  const old = await signing();
  const signsFrom = (await rotateSigningKey(false)).getTime();
  const [next] = await published();
  assert.deepEqual([await signing(), await published()], [old, [next, old]]);

  t.mock.timers.enable({ apis: ['Date'], now: signsFrom + 1000 });
  assert.deepEqual([await signing(), await published()], [next, [next, old]]);
  t.mock.timers.setTime(signsFrom + 2 * 3600_000);
  assert.deepEqual(await published(), [next]);
  t.mock.timers.reset();

  await rotateSigningKey(true);
  const current = await signing();
  assert.deepEqual(await published(), [current]);
  assert.ok(![old, next].includes(current));
});

test('the next page is found among other links, however it is quoted', () => {
  const curly = (text) => `“${text}”`;
  const quotes = [
    String,
    JSON.stringify,
    curly,
    (text) => Buffer.from(curly(text)).toString('latin1'),
  ];
  const relations = fc.shuffledSubarray(['first', 'prev', 'next', 'last', 'canonical']);
  const property = (names, quote, and) => {
    const url = (name) => `https://lms.invalid/list?page=${name}&ids=1,2`;
    const links = names.map((name) => `<${url(name).replace('&', and)}>; rel=${quote(name)}`);
    const next = nextPageUrl({ header: () => links.join(', ') || null });
    assert.equal(next, names.includes('next') ? url('next') : null);
  };
  const ands = fc.constantFrom('&', '&amp;');
  fc.assert(fc.property(relations, fc.constantFrom(...quotes), ands, property), { seed: 1 });
});
