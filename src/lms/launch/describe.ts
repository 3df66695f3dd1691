import type {
  Launch,
  LaunchCourse,
  LaunchTarget,
  LmsKind,
  LmsLimits,
} from '../../domain/launch.js';
import { timeZoneName } from '../../plumbing/settings.js';
import type { CUSTOM_PARAMETERS } from '../tool.js';
import type { Claims } from './claims.js';
import { isAdministrator, roleOf } from './roles.js';

/** A variable that does not apply arrives as its own name, and in older Canvas as null. */
function custom(claims: Claims, name: keyof typeof CUSTOM_PARAMETERS | 'quiz_id'): string | null {
  const value = claims.custom[name];
  if (Number.isSafeInteger(value)) return String(value);
  return typeof value === 'string' && value !== '' && !value.startsWith('$') ? value : null;
}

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

/** A teacher can edit a link's custom values, so addresses that Canvas signed come first. */
function canvasCourseId(claims: Claims): string | null {
  const serviceUrl = claims.grades?.lineitems ?? claims.rosterUrl ?? '';
  return (
    /\/api\/lti\/courses\/([\d~]+)\//.exec(serviceUrl)?.[1] ?? custom(claims, 'canvas_course_id')
  );
}

function courseOf(lms: LmsKind, claims: Claims): LaunchCourse | null {
  const { context, grades } = claims;
  if (context === null || context.type?.some((type) => type === 'Account' || type === 'User')) {
    return null;
  }
  const history = custom(claims, 'context_history')?.split(',') ?? [];
  const zone = custom(claims, 'time_zone');
  return {
    lmsId: context.id,
    apiId: lms === 'moodle' ? context.id : canvasCourseId(claims),
    title: context.title || context.label || 'Untitled course',
    history: history.filter((id) => id !== 'truncated' && id !== 'timed out'),
    timeZone: zone && (timeZoneName.safeParse(zone).data ?? null),
    lineItemsUrl: grades?.lineitems ?? null,
    rosterUrl: claims.rosterUrl,
    scopes: grades?.scope ?? [],
  };
}

function targetOf(lms: LmsKind, claims: Claims): LaunchTarget {
  const { link } = claims;
  const query = URL.parse(claims.targetUrl ?? '')?.searchParams;
  const quizId = custom(claims, 'quiz_id') ?? query?.get('quiz_id');
  const reviewOf = claims.forUserId ?? query?.get('review_of') ?? null;
  if (!link || !quizId) return { kind: 'home' };
  // Canvas launches any address for anyone, lending it the course's id. That is no assignment.
  if (lms === 'canvas' && link.id === claims.context?.id) {
    return reviewOf ? { kind: 'review', quizId, reviewOf } : { kind: 'home' };
  }
  return {
    kind: 'quiz',
    link: {
      lmsId: link.id,
      title: link.title ?? '',
      quizId,
      fromAddress: custom(claims, 'quiz_id') === null,
      lineItemUrl: claims.grades?.lineitem ?? null,
      limits: limitsOf(claims),
    },
    reviewOf,
  };
}

/** What verified claims say of the person, the course and the link. */
export function describeLaunch(
  lms: LmsKind,
  claims: Claims,
): Omit<Launch, 'institutionId' | 'registrationId' | 'lms' | 'issuer' | 'frameOrigins'> {
  const course = courseOf(lms, claims);
  const role = course === null ? 'none' : roleOf(claims.roles);
  const apiId = lms === 'moodle' ? claims.userId : custom(claims, 'canvas_user_id');
  const actor = claims.custom.canvas_masquerading_user_id;
  return {
    person: { lmsId: claims.userId, apiId, name: claims.name },
    role,
    isAdmin: isAdministrator(claims.roles),
    // Canvas counts Student View as a masquerade too, but that student exists to take quizzes.
    masquerading: role !== 'test-student' && /^\d/.test(String(actor)),
    course,
    target: course === null ? { kind: 'home' } : targetOf(lms, claims),
  };
}
