import { z } from 'zod';
import type { LaunchCourse } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { profileOf } from '../profiles/index.js';
import { SCOPES } from '../scopes.js';
import type { ServiceClient } from '../service-client.js';
import { quizUrl } from '../tool.js';
import { failureOf, succeeded } from './failures.js';
import { readAllOrThrow } from './reading.js';

export interface Assignment {
  quizId: string;
  title: string;
  points: number;
  tag: string;
  closesAt: Date | null;
}

const lineItem = z.object({
  resourceId: z.string().nullish(),
  label: z.string().nullish(),
  tag: z.string().nullish(),
  endDateTime: z.string().nullish(),
});

const ONE = {
  scope: SCOPES.readLineItems,
  mediaType: 'application/vnd.ims.lis.v2.lineitem+json',
  page: lineItem.transform((item) => [item]),
};
const LIST = {
  scope: SCOPES.readLineItems,
  mediaType: 'application/vnd.ims.lis.v2.lineitemcontainer+json',
  page: z.array(lineItem),
};

function lineItemsUrlOf({ lineItemsUrl, scopes }: LaunchCourse): URL {
  if (
    lineItemsUrl !== null &&
    [SCOPES.lineItems, LIST.scope].every((scope) => scopes.includes(scope))
  )
    return new URL(lineItemsUrl);
  throw new Problem(
    'conflict',
    'Your LMS does not let Itemwise create assignments. Add an assignment there and choose Itemwise as its tool.',
  );
}

export async function readLineItemTag(client: ServiceClient, url: string): Promise<string | null> {
  return (await readAllOrThrow(client, ONE, url))[0]?.tag ?? null;
}

/** The assignment's due date for the class, as against a student's own. */
export async function readDueDate(client: ServiceClient, url: string): Promise<Date | null> {
  const due = Date.parse((await readAllOrThrow(client, ONE, url))[0]?.endDateTime ?? '');
  return Number.isNaN(due) ? null : new Date(due);
}

/** The course's assignments that name a quiz. None, where the LMS does not let them be read. */
export async function listAssignments(
  client: ServiceClient,
  { lineItemsUrl, scopes }: LaunchCourse,
): Promise<{ quizId: string; title: string; tag: string | null }[]> {
  if (lineItemsUrl === null || !scopes.includes(LIST.scope)) return [];
  return (await readAllOrThrow(client, LIST, lineItemsUrl)).flatMap(({ resourceId, label, tag }) =>
    resourceId ? { quizId: resourceId, title: label ?? '', tag: tag ?? null } : [],
  );
}

/**
 * Creates a Canvas assignment that launches the quiz. It gives the reason if Canvas certainly
 * created nothing, and throws if that is not known.
 */
export async function createAssignment(
  client: ServiceClient,
  course: LaunchCourse,
  { quizId, title, points, tag, closesAt }: Assignment,
): Promise<string | null> {
  const reply = await client.request(lineItemsUrlOf(course).href, SCOPES.lineItems, {
    method: 'POST',
    headers: { 'content-type': ONE.mediaType, accept: ONE.mediaType },
    body: JSON.stringify({
      label: title,
      scoreMaximum: points,
      resourceId: quizId,
      tag,
      endDateTime: closesAt ?? undefined,
      ...profileOf(client.lms).assignmentFields?.(quizUrl(quizId)),
    }),
  });
  if (succeeded(reply)) return null;
  const { reason, mayHaveCounted } = failureOf(client.lms, reply);
  if (!mayHaveCounted) return reason;
  throw new Problem('upstream', `${reason} Try again: that will not create a second assignment.`);
}
