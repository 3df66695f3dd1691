import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { AGS, DL, LTI, practice } from './practice-tool.js';

const quiz = (title, scoreMaximum = 20) => ({
  type: 'ltiResourceLink',
  title,
  custom: { quiz: 'abc' },
  lineItem: { scoreMaximum, resourceId: 'abc' },
  submission: { endDateTime: '2030-03-09T00:00:00Z' },
});

for (const kind of ['canvas', 'moodle']) {
  const customParameters = { history: '$Context.id.history' };
  const world = await practice(kind, { customParameters });
  const { lms, tool, course, instructor, students, claims } = world;
  const launch = (more) => lms.launch({ person: instructor, course, ...more });
  const pick = (items, more) => {
    tool.items = items;
    return launch({ placement: 'assignment_selection', ...more });
  };

  describe(`launches from ${kind}`, () => {
    after(world.close);

    test('a launch is signed with a published key, also after a rotation', async () => {
      const held = await lms.holdLaunch({ person: instructor, course });
      await lms.rotateKey();
      assert.equal((await launch()).text, 'Launched');
      assert.equal((await held.send()).text, 'Launched');
      await lms.rotateKey();
      assert.equal((await held.send()).text, 'ERR_JWKS_NO_MATCHING_KEY');
    });

    test('a launch can be forged, expired, altered or turned into an error', async () => {
      assert.equal((await launch({ forged: true })).text, 'ERR_JWS_SIGNATURE_VERIFICATION_FAILED');
      assert.equal((await launch({ clockOffset: -4000 })).text, 'ERR_JWT_EXPIRED');
      assert.equal((await launch({ claims: (c) => (c.iss = 'other') })).status, 401);
      assert.equal((await launch({ error: 'login_required' })).text, 'login_required');
    });

    test('an authentication request works once', async () => {
      await launch();
      const again = await lms.browser().open(tool.authRequest);
      assert.equal(again.text, kind === 'canvas' ? 'launch_no_longer_valid' : 'invalid_request');
    });

    test('nothing is posted to an unregistered redirect URI', async (t) => {
      t.after(() => (tool.auth = {}));
      tool.auth = { redirect_uri: `${tool.url}/launch/` };
      assert.match((await launch()).text, /Invalid (redirect_uri|request)/);
      tool.auth = { redirect_uri: `${tool.url}/launch?extra=1` };
      assert.equal((await launch()).status, kind === 'canvas' ? 200 : 404);
    });

    test('the LMS launches only what a person may open', async () => {
      const activity = lms.addActivity(course, { title: 'Draft', published: false });
      await assert.rejects(launch({ person: students[0], activity }), /not allowed/);
      await assert.rejects(launch({ person: lms.addPerson() }), /not allowed/);
      await assert.rejects(pick([], { person: students[0] }), /not allowed/);
    });

    test('a picked item exists only once the teacher saves it', async () => {
      const before = course.activities.length;
      const form = await pick([quiz('Quiz <b>1</b>')]);
      assert.equal(course.activities.length, before);
      const page = await form.submit('#save-activity');
      const activity = course.activities.at(-1);
      assert.equal(page.document.querySelector('h1').textContent, 'Quiz <b>1</b>');
      assert.equal(activity.published, kind === 'moodle');
      assert.equal(activity.dueAt, kind === 'canvas' ? '2030-03-09T00:00:00Z' : undefined);
      const launched = await claims({ person: instructor, activity });
      assert.equal(launched[`${LTI}custom`].quiz, 'abc');
      assert.equal(launched[AGS].lineitem, lms.lineItemUrl(activity));
      assert.equal((await form.submit('#save-activity')).status, 404);
      assert.equal(course.activities.length, before + 1);
    });

    test('picking again keeps the link id and does not name the activity', async () => {
      const activity = lms.addActivity(course, { title: 'Old', points: 5 });
      const { linkId } = activity;
      const request = await claims({
        person: instructor,
        activity,
        placement: 'assignment_selection',
      });
      assert.equal(request[`${LTI}resource_link`], undefined);
      await (await pick([quiz('New')], { activity })).submit('#save-activity');
      assert.deepEqual([activity.title, activity.linkId], ['New', linkId]);
    });

    test('a Deep Linking response from another issuer is refused', async (t) => {
      t.after(() => delete tool.response);
      tool.response = { iss: 'other' };
      assert.equal((await pick([quiz('Quiz')])).status, kind === 'canvas' ? 400 : 404);
    });

    test('copies get new links, no grades, and a history unless Moodle imports them', async () => {
      const source = lms.addCourse();
      lms.enrol(source, instructor, 'teacher');
      const original = lms.addActivity(source, { title: 'Quiz', points: 5, custom: { quiz: 'q' } });
      lms.setGrade(original, students[0], 3);
      const first = lms.copyCourse(source);
      const second = lms.copyCourse(first);
      const imported = lms.copyCourse(source, { into: world.otherCourse });
      const customOf = async ({ activities }) =>
        (await claims({ person: instructor, activity: activities.at(-1) }))[`${LTI}custom`];
      assert.equal((await customOf(source)).history, '');
      assert.equal((await customOf(second)).history, `${first.contextId},${source.contextId}`);
      assert.equal((await customOf(imported)).history, kind === 'canvas' ? source.contextId : '');
      assert.equal((await customOf(imported)).quiz, 'q');
      assert.notEqual(first.activities.at(-1).linkId, original.linkId);
      assert.equal(lms.grade(first.activities.at(-1), students[0]), undefined);
    });

    if (kind === 'canvas') {
      test('the assignments menu creates unpublished assignments at once', async () => {
        const page = await pick([quiz('A'), quiz('B')], { placement: 'course_assignments_menu' });
        assert.equal(page.document.querySelectorAll('.created').length, 2);
        assert.deepEqual(
          course.activities.slice(-2).map(({ published }) => published),
          [false, false],
        );
        const settings = (await claims({ person: instructor, placement: 'link_selection' }))[
          `${DL}deep_linking_settings`
        ];
        assert.equal(settings.accept_multiple, true);
      });
    } else {
      test('points outside 1 to 100 fail the form, or make a text column among several', async () => {
        for (const points of [150, 7.5]) {
          const page = await (await pick([quiz('A', points)])).submit('#save-activity');
          assert.match(page.text, /whole number from 1 to 100/);
        }
        await (await pick([quiz('A', 10), quiz('B', 150)])).submit('#save-activity');
        assert.deepEqual(
          course.columns.slice(-2).map(({ textOnly }) => textOnly),
          [false, true],
        );
      });
    }
  });
}
