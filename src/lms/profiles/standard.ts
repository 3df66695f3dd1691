import { NAME, PICKER } from '../install/appearance.js';
import { STANDARD_PARAMETERS } from './parameters.js';
import type { Profile } from './profile.js';

/** An LMS that does what LTI 1.3 and LTI Advantage say, and no more. */
export const standard: Profile = {
  customParameters: STANDARD_PARAMETERS,
  placements: (launchUrl) => ({
    messages: [{ label: NAME, target_link_uri: launchUrl, type: PICKER }],
  }),
  isSharedIssuer: () => false,
  schoolOf: ({ issuer }) => Promise.resolve({ apiBaseUrl: issuer.replace(/\/$/, '') }),
  sharesKeys: false,

  apiIds: () => ({ course: null, person: null }),
  limitsOf: () => ({ opensAt: null, dueAt: null, closesAt: null, attempts: null }),
  sectionsOf: () => null,
  isMasquerade: () => false,
  isPlacedLink: () => true,
  moduleOf: () => null,
  launchesApartFromAssignment: false,

  pickerMakesColumn: () => false,
  pointsFault: () => null,
  assignmentFields: null,
  scoreFields: () => ({}),
  pendingKeepsGrade: false,
  storesWhatItAccepts: true,
  rescalesGrades: true,
  hasOneIdForPeople: false,
  lockedStatus: null,
  rosterShowsAllStaff: true,
  rosterAddress: (rosterUrl) => rosterUrl,

  bankFormat: 'qti',

  advice: {
    firstLaunch: 'Switch the tool on, then add it to a course and open it.',
    services: 'its services',
    noToken: ({ tokenUrl }) => `An administrator should check the token address, ${tokenUrl}.`,
  },
};
