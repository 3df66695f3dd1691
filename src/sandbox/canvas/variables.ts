import { isoSeconds } from '../http.js';
import type { Launch } from '../lti/launch.js';
import { originOf, type Site } from '../site.js';
import { columnsOf } from '../world/activities.js';
import { rolesIn } from '../world/people.js';
import type { Activity, Course } from '../world/records.js';

const HISTORY_LIMIT = 1000;

/** Null is a variable that applies and is empty; undefined, one that does not apply. */
type Value = string | number | boolean | null | undefined;

type Launching = Pick<Launch, 'tool' | 'person' | 'course' | 'activity' | 'actor' | 'placed'>;

const idValue = (id?: string): Value => (Number.isSafeInteger(Number(id)) ? Number(id) : id);

function historyOf({ history }: Course): string {
  const rest = history.length > HISTORY_LIMIT ? ['truncated'] : [];
  return [...history.slice(0, HISTORY_LIMIT), ...rest].join(',');
}

function workflowState({ concluded, published }: Course): string {
  if (concluded) return 'completed';
  return published ? 'available' : 'claimed';
}

function variablesOf(site: Site, launch: Launching): Map<string, Value> {
  const { person, course, activity, actor } = launch;
  const origin = originOf(site, course ?? person);
  const roles = course ? rolesIn(course, person) : [];
  const column = course && activity && columnsOf(course, activity)[0];
  const date = (time?: string): Value => activity && (time ? isoSeconds(time) : null);
  const dates = { ...activity, ...activity?.overrides?.[person.id] };
  const enrolments = course?.enrolments.filter(
    (one) => one.personId === person.id && !one.suspended,
  );
  const sectionIds = new Set(enrolments?.map(({ sectionId }) => sectionId ?? course?.id));
  const attempts = column?.grades[person.id]?.attempts ?? 0;
  return new Map(
    Object.entries({
      'Canvas.api.domain': new URL(origin).host,
      'Canvas.api.baseUrl': origin,
      'Canvas.account.id': idValue((course ?? person).schoolId),
      'Canvas.user.id': idValue(person.id),
      'Canvas.user.isRootAccountAdmin': person.admin,
      'Canvas.masqueradingUser.id': idValue(actor?.id),
      'com.instructure.User.student_view': roles.includes('testStudent'),
      'com.instructure.User.sectionNames': course && JSON.stringify([course.title]),
      'Canvas.course.id': idValue(course?.id),
      'Canvas.course.name': course?.title,
      'Canvas.course.workflowState': course && workflowState(course),
      'Canvas.course.sectionIds': course && [...sectionIds].sort().join(','),
      'Canvas.course.sectionRestricted': enrolments?.length
        ? enrolments.every(({ sectionOnly }) => sectionOnly)
        : undefined,
      'Context.id': course?.contextId,
      'Context.title': course?.title,
      'Context.id.history': course && historyOf(course),
      'Person.address.timezone': person.timezone ?? 'Etc/UTC',
      'ResourceLink.id': activity?.linkId,
      'ResourceLink.title': activity?.title,
      'Canvas.assignment.id': idValue(activity?.id),
      'Canvas.assignment.published': activity?.published,
      'Canvas.assignment.pointsPossible': column?.scoreMaximum,
      'Canvas.assignment.dueAt.iso8601': date(dates.dueAt),
      'ResourceLink.submission.endDateTime': date(dates.dueAt),
      'Canvas.assignment.unlockAt.iso8601': date(dates.unlockAt),
      'ResourceLink.available.startDateTime': date(dates.unlockAt),
      'Canvas.assignment.lockAt.iso8601': date(dates.lockAt),
      'ResourceLink.available.endDateTime': date(dates.lockAt),
      'Canvas.assignment.allowedAttempts': activity && (activity.allowedAttempts ?? null),
      'Canvas.assignment.submission.studentAttempts':
        activity && roles.includes('student') ? attempts : undefined,
    }),
  );
}

/** A variable that is unknown, inapplicable or empty arrives as its own name. */
export function customClaim(site: Site, launch: Launching, link?: Activity): Record<string, Value> {
  const variables = variablesOf(site, launch);
  const expand = (text: string): Value => {
    const value = text.startsWith('$') ? variables.get(text.slice(1)) : undefined;
    if (value === undefined) return text;
    return site.settings.rawVariables ? value : String(value ?? text);
  };
  const custom = { ...launch.tool.custom, ...launch.placed?.custom, ...link?.custom };
  return Object.fromEntries(Object.entries(custom).map(([name, text]) => [name, expand(text)]));
}
