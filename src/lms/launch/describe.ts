import type { Launch, LaunchCourse, LaunchTarget, LmsKind } from '../../domain/launch.js';
import { timeZoneName } from '../../plumbing/settings.js';
import { profileOf } from '../profiles/index.js';
import { customValue, type Claims } from './claims.js';
import { isAdministrator, roleOf } from './roles.js';

function courseOf(lms: LmsKind, claims: Claims): LaunchCourse | null {
  const { context, grades } = claims;
  if (context === null || context.type?.some((type) => type === 'Account' || type === 'User')) {
    return null;
  }
  const history = customValue(claims, 'context_history')?.split(',') ?? [];
  const zone = customValue(claims, 'time_zone');
  return {
    lmsId: context.id,
    apiId: profileOf(lms).apiIds(claims).course,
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
  const quizId = customValue(claims, 'quiz_id') ?? query?.get('quiz_id');
  const reviewOf = claims.forUserId ?? query?.get('review_of') ?? null;
  if (!link || !quizId) return { kind: 'home' };
  if (!profileOf(lms).isPlacedLink(claims)) {
    return reviewOf ? { kind: 'review', quizId, reviewOf } : { kind: 'home' };
  }
  return {
    kind: 'quiz',
    link: {
      lmsId: link.id,
      title: link.title ?? '',
      quizId,
      fromAddress: customValue(claims, 'quiz_id') === null,
      lineItemUrl: claims.grades?.lineitem ?? null,
      limits: profileOf(lms).limitsOf(claims),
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
  const profile = profileOf(lms);
  const sections = profile.sectionsOf(claims.custom);

  return {
    person: { lmsId: claims.userId, apiId: profile.apiIds(claims).person, name: claims.name },
    role,
    isAdmin: isAdministrator(claims.roles),
    // Canvas counts Student View as a masquerade too, but that student exists to take quizzes.
    masquerading: role !== 'test-student' && profile.isMasquerade(claims),
    sections: sections && { ...sections, editable: !!claims.link && profile.isPlacedLink(claims) },
    course,
    target: course === null ? { kind: 'home' } : targetOf(lms, claims),
  };
}
