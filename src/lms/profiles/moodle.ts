import { PATHS, publicUrl } from '../tool.js';
import type { ProductProfile } from './profile.js';
import { standard } from './standard.js';

const INNER_PAGE = /\/((my|admin|course|mod|login|user)(\/.*)?|index\.php)?$/;

export const moodle: ProductProfile = {
  ...standard,

  site: {
    paths: { auth: '/mod/lti/auth.php', token: '/mod/lti/token.php', jwks: '/mod/lti/certs.php' },
    locate({ origin, pathname }) {
      // Moodle may live in a folder, which is then part of its issuer.
      const base = origin + pathname.replace(INNER_PAGE, '');
      return { apiBaseUrl: base, issuer: base, host: base };
    },
  },

  apiIds: ({ context, userId }) => ({ course: context?.id ?? null, person: userId }),

  // Any other maximum becomes a failed form, or a column that silently stores nothing.
  pointsFault: (points) =>
    Number.isInteger(points) && points >= 1 && points <= 100
      ? null
      : `Moodle takes only a whole number of points from 1 to 100, not ${points}.`,
  // It answers 200 for an overridden grade, and for a column that holds only text.
  storesWhatItAccepts: false,
  hasOneIdForPeople: true,
  lockedStatus: 500,
  // It lists a non-editing teacher as a student.
  rosterShowsAllStaff: false,

  content: {
    credential: 'web service token',
    takes: 'serviceToken',
    accessFrom: (baseUrl, { serviceToken: token }) =>
      token ? { lms: 'moodle', baseUrl, token } : undefined,
  },
  bankFormat: 'moodle',

  advice: {
    ...standard.advice,
    firstLaunch:
      'Activate the tool under Manage tools, set it to "Show in activity chooser", then add it to a course and press "Select content".',
    // It fails with a page, and only debugging shows the cause.
    noToken: () =>
      `Moodle answers so when it cannot download ${publicUrl(PATHS.keys)}. An administrator must allow that host and port under Site administration > General > Security > HTTP security.`,
  },
};
