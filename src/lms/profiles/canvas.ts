import { decodeJwt } from 'jose';
import type { LmsLimits, Sections } from '../../domain/launch.js';
import { customValue, type Claims, type PickerSettings } from '../launch/claims.js';
import { reviewUrl } from '../tool.js';
import { CANVAS, isSharedIssuer, placements, schoolOf, site } from './canvas-install.js';
import { CANVAS_PARAMETERS } from './parameters.js';
import type { ProductProfile } from './profile.js';
import { standard } from './standard.js';

const custom = (claims: Claims, name: keyof typeof CANVAS_PARAMETERS): string | null =>
  customValue(claims, name);

function dateOf(text: string | null): Date | null {
  const time = Date.parse(text ?? '');
  return Number.isNaN(time) ? null : new Date(time);
}

function limitsOf(claims: Claims): LmsLimits {
  const attempts = Number(custom(claims, 'canvas_allowed_attempts'));
  return {
    opensAt: dateOf(custom(claims, 'canvas_unlock_at')),
    dueAt: dateOf(custom(claims, 'canvas_due_at')),
    closesAt: dateOf(custom(claims, 'canvas_lock_at')),
    attempts: Number.isInteger(attempts) && attempts > 0 ? attempts : null,
  };
}

function sectionsOf(values: Claims['custom']): Sections | null {
  const restricted = String(values.canvas_section_restricted);
  if (restricted !== 'true' && restricted !== 'false') return null;
  const sectionIds = String(values.canvas_section_ids).match(/[\d~]+/g) ?? [];
  return { sectionIds, sectionsOnly: restricted === 'true' };
}

/** A teacher can edit a link's custom values, so addresses that Canvas signed come first. */
function courseId(claims: Claims): string | null {
  const serviceUrl = claims.grades?.lineitems ?? claims.rosterUrl ?? '';
  return (
    /\/api\/lti\/courses\/([\d~]+)\//.exec(serviceUrl)?.[1] ?? custom(claims, 'canvas_course_id')
  );
}

/** Canvas keeps it in the return address for its own use, so it is only a hint. */
function moduleOf({ deep_link_return_url: address }: PickerSettings): string | null {
  try {
    const id = decodeJwt(new URL(address).searchParams.get('data') ?? '').context_module_id;
    return typeof id === 'string' || typeof id === 'number' ? String(id) : null;
  } catch {
    return null;
  }
}

export const canvas: ProductProfile = {
  ...standard,

  site,
  customParameters: CANVAS_PARAMETERS,
  placements,
  isSharedIssuer,
  schoolOf,
  sharesKeys: true,

  apiIds: (claims) => ({ course: courseId(claims), person: custom(claims, 'canvas_user_id') }),
  limitsOf,
  sectionsOf,
  isMasquerade: (claims) => /^\d/.test(String(claims.custom.canvas_masquerading_user_id)),
  // Canvas launches any address for anyone, lending it the course's id.
  isPlacedLink: ({ link, context }) => link?.id !== context?.id,
  moduleOf,
  launchesApartFromAssignment: true,

  // Only a roster for a link has custom values, and the course's own id serves as a link to everyone.
  rosterAddress(rosterUrl, contextId) {
    const address = new URL(rosterUrl);
    address.searchParams.set('rlid', contextId);
    return address.href;
  },
  pickerMakesColumn: ({ placement }) => placement === 'assignment_selection',
  assignmentFields: (url) => ({
    [`${CANVAS}submission_type`]: { type: 'external_tool', external_tool_url: url },
  }),
  // Without these, each post uses one of the student's attempts, and a delayed one is late.
  scoreFields: ({ isNewSubmission, submittedAt, quizId, lmsUserId, share, yields }) => ({
    submission: { submittedAt },
    [`${CANVAS}submission`]: {
      new_submission: isNewSubmission,
      submitted_at: submittedAt,
      submission_type: 'basic_lti_launch',
      submission_data: reviewUrl(quizId, lmsUserId),
      preserve_score: share === null,
      prioritize_non_tool_grade: yields,
    },
  }),
  pendingKeepsGrade: true,
  rescalesGrades: false,

  content: {
    credential: 'API key',
    takes: 'apiKey',
    accessFrom: (baseUrl, { apiKey }) =>
      apiKey && { lms: 'canvas', baseUrl, clientId: apiKey.id, clientSecret: apiKey.secret },
  },

  advice: {
    ...standard.advice,
    firstLaunch:
      'Turn the key on under Admin > Developer Keys, make the app available under Apps > Manage (or else add it under Settings > Apps by its client id), then open Itemwise from the menu of a course.',
    services: "its developer key's LTI Advantage services",
  },
};
