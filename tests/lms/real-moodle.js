// `npm run test:moodle`. Its name keeps it out of `npm test`.
const { MOODLE_URL, MOODLE_ADMIN_USER, MOODLE_ADMIN_PASSWORD, PUBLIC_URL, PORT } = process.env;

if (!MOODLE_URL || !MOODLE_ADMIN_USER || !MOODLE_ADMIN_PASSWORD) {
  console.error(
    'Set MOODLE_URL, MOODLE_ADMIN_USER and MOODLE_ADMIN_PASSWORD to a Moodle test site and its\n' +
      'administrator. The run changes settings there while it lasts: see docs/testing.md.',
  );
  process.exit(2);
}

const { runSuite } = await import('./suite.js');
const { moodleDriver } = await import('./moodle/driver.js');

const site = MOODLE_URL.replace(/\/+$/, '');
const admin = { username: MOODLE_ADMIN_USER, password: MOODLE_ADMIN_PASSWORD };
await runSuite(moodleDriver(site, admin), PUBLIC_URL && { PUBLIC_URL, PORT: PORT ?? '4100' });
