import { STATUS_CODES } from 'node:http';
import { Router, type Request } from 'express';
import { z } from 'zod';
import { fieldsOf, isoSeconds, onRefusal, parseJson, urlOf } from '../http.js';
import { personalClaims } from '../lti/launch.js';
import { callerOf } from '../lti/service-tokens.js';
import { CANVAS, LTI, MEDIA, SCOPES } from '../lti/vocabulary.js';
import { originOf, Refusal, type Site } from '../site.js';
import {
  activityOf,
  addActivity,
  addColumn,
  columnsOf,
  matchingColumns,
  removeActivity,
  rescale,
} from '../world/activities.js';
import { findCourse } from '../world/courses.js';
import { isStaff, membersOf, personById, rolesIn } from '../world/people.js';
import type { Activity, Column, Course, Tool } from '../world/records.js';
import { deploymentIn } from '../world/tools.js';
import { lineItemUrl } from './addresses.js';
import { notFound, paged, sendJson } from './api.js';
import { membershipRoles } from './roles.js';
import { receiveScore } from './scores.js';
import { customClaim } from './variables.js';

const SUBMISSION_TYPE = `${CANVAS}submission_type` as const;
const READ = [SCOPES.lineItems, SCOPES.readLineItems];

const lineItemSchema = z.object({
  label: z.string().min(1),
  scoreMaximum: z.number().nonnegative(),
  resourceId: z.string().optional(),
  tag: z.string().optional(),
  resourceLinkId: z.string().optional(),
  startDateTime: z.iso.datetime({ offset: true }).nullish(),
  endDateTime: z.iso.datetime({ offset: true }).nullish(),
  [SUBMISSION_TYPE]: z
    .object({ type: z.enum(['none', 'external_tool']), external_tool_url: z.string().optional() })
    .optional(),
});

function bodyOf<T>(request: Request, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(parseJson(request.body));
  if (!parsed.success) throw new Refusal(400, z.prettifyError(parsed.error));
  return parsed.data;
}

/** The checks that come before every service call, in Canvas's order. */
function admit(site: Site, request: Request, anyOf: string[]): { tool: Tool; course: Course } {
  const caller = callerOf(site, request);
  if (!caller) throw new Refusal(401, 'Invalid access token');
  const { tool, scopes } = caller;
  if (!tool.enabled) throw new Refusal(401, 'Invalid Developer Key');
  if (!anyOf.some((scope) => scopes.includes(scope)))
    throw new Refusal(401, 'Insufficient permissions');
  const course = findCourse(site, request.params.courseId);
  if (!course || originOf(site, course) !== urlOf(request).origin) throw notFound();
  if (!deploymentIn(tool, course)) {
    throw new Refusal(401, 'Access Token not linked to a Tool associated with this Context');
  }
  if (course.concluded && !anyOf.includes(SCOPES.roster)) {
    if (site.settings.concludedStatus === 404) throw notFound();
    throw new Refusal(
      422,
      'This course has concluded. AGS requests will no longer be accepted for this course.',
    );
  }
  return { tool, course };
}

function admitToColumn(site: Site, request: Request, anyOf: string[]): [Course, Column] {
  const { tool, course } = admit(site, request, anyOf);
  const column = matchingColumns(course, tool, {}).find(({ id }) => id === request.params.id);
  if (!column) throw notFound();
  return [course, column];
}

function lineItemJson(site: Site, course: Course, column: Column): object {
  const activity = activityOf(course, column);
  const { label, scoreMaximum, resourceId, tag } = column;
  return {
    id: lineItemUrl(site, course, column),
    label,
    scoreMaximum,
    resourceId,
    tag,
    resourceLinkId: activity?.linkId,
    startDateTime: activity?.unlockAt && isoSeconds(activity.unlockAt),
    endDateTime: activity?.dueAt && isoSeconds(activity.dueAt),
    [SUBMISSION_TYPE]: activity?.url && { type: 'external_tool', external_tool_url: activity.url },
  };
}

function activityFor(
  site: Site,
  course: Course,
  tool: Tool,
  item: z.infer<typeof lineItemSchema>,
): Activity {
  if (item.resourceLinkId !== undefined) {
    const linked = course.activities.find(({ linkId }) => linkId === item.resourceLinkId);
    if (!linked) throw notFound();
    return linked;
  }
  const { type, external_tool_url } = item[SUBMISSION_TYPE] ?? {};
  const url = type === 'external_tool' ? external_tool_url : undefined;
  const activity = addActivity(site, course, {
    tool,
    title: item.label,
    url,
    published: site.settings.lineItemsStartPublished,
    unlockAt: item.startDateTime ?? undefined,
    dueAt: item.endDateTime ?? undefined,
  });
  if (URL.parse(url ?? '')?.host !== new URL(tool.launchUrl).host) delete activity.linkId;
  return activity;
}

function resultsJson(
  site: Site,
  course: Course,
  column: Column,
  userId?: string,
): { id: string }[] {
  const scoreOf = lineItemUrl(site, course, column);
  return Object.entries(column.grades).flatMap(([personId, { result, comments, byTeacher }]) => {
    if (!result) return [];
    const person = personById(site, personId);
    const { sub } = person;
    if (userId && userId !== sub && userId !== personId) return [];
    // Student View takes scores, but does not count as a student here.
    if (!rolesIn(course, person).includes('student')) return [];
    // Canvas takes a teacher's score to be in the column's points, whoever wrote it.
    const { score, maximum } = result;
    const reported =
      byTeacher && score && maximum ? rescale(score, column.scoreMaximum, maximum) : score;
    return {
      id: `${scoreOf}/results/${result.id}`,
      scoreOf,
      userId: sub,
      resultScore: reported ?? undefined,
      resultMaximum: maximum ?? undefined,
      comment: comments.at(-1),
    };
  });
}

/** Line items, scores, results and the roster, below /api/lti/courses/:courseId. */
export function serviceRoutes(site: Site): Router {
  const router = Router({ mergeParams: true });

  router.get('/line_items', (request, response) => {
    const { tool, course } = admit(site, request, READ);
    const columns = paged(site, response, matchingColumns(course, tool, fieldsOf(request)));
    sendJson(
      response,
      columns.map((column) => lineItemJson(site, course, column)),
      MEDIA.lineItems,
    );
  });

  router.post('/line_items', (request, response) => {
    const { tool, course } = admit(site, request, [SCOPES.lineItems]);
    const item = bodyOf(request, lineItemSchema);
    const column = addColumn(site, course, tool, item, activityFor(site, course, tool, item));
    sendJson(response.status(201), lineItemJson(site, course, column), MEDIA.lineItem);
  });

  router.get('/line_items/:id', (request, response) => {
    const { tool, course } = admit(site, request, READ);
    const column = matchingColumns(course, tool, {}).find(({ id }) => id === request.params.id);
    if (column) sendJson(response, lineItemJson(site, course, column), MEDIA.lineItem);
    else response.status(404).end();
  });

  router.put('/line_items/:id', (request, response) => {
    const [course, column] = admitToColumn(site, request, [SCOPES.lineItems]);
    const item = bodyOf(request, lineItemSchema.partial());
    column.label = item.label ?? column.label;
    column.scoreMaximum = item.scoreMaximum ?? column.scoreMaximum;
    column.resourceId = item.resourceId ?? column.resourceId;
    column.tag = item.tag ?? column.tag;
    const activity = activityOf(course, column);
    if (activity && columnsOf(course, activity)[0] === column) {
      activity.title = column.label;
      if ('startDateTime' in item) activity.unlockAt = item.startDateTime ?? undefined;
      if ('endDateTime' in item) activity.dueAt = item.endDateTime ?? undefined;
    }
    sendJson(response, lineItemJson(site, course, column), MEDIA.lineItem);
  });

  router.delete('/line_items/:id', (request, response) => {
    const [course, column] = admitToColumn(site, request, [SCOPES.lineItems]);
    if (column.coupled) throw new Refusal(401, 'Canvas made this line item');
    const activity = activityOf(course, column);
    if (activity && columnsOf(course, activity)[0] === column) removeActivity(site, activity);
    else course.columns = course.columns.filter((other) => other !== column);
    response.status(204).end();
  });

  router.post('/line_items/:id/scores', (request, response) => {
    const [course, column] = admitToColumn(site, request, [SCOPES.scores]);
    const resultId = receiveScore(site, course, column, parseJson(request.body));
    sendJson(response, { resultUrl: `${lineItemUrl(site, course, column)}/results/${resultId}` });
  });

  router.get('/line_items/:id/results{/:resultId}', (request, response) => {
    const [course, column] = admitToColumn(site, request, [SCOPES.results]);
    const results = resultsJson(site, course, column, fieldsOf(request).user_id);
    const { resultId } = request.params;
    if (!resultId) return sendJson(response, paged(site, response, results), MEDIA.results);
    const result = results.find(({ id }) => id.endsWith(`/${resultId}`));
    if (!result) throw notFound();
    sendJson(response, result, MEDIA.results);
  });

  router.get('/names_and_roles', (request, response) => {
    const { tool, course } = admit(site, request, [SCOPES.roster]);
    const { role, rlid } = fieldsOf(request);
    const activity = course.activities.find(({ linkId }) => rlid && linkId === rlid);
    if (rlid && !activity && rlid !== course.contextId) throw new Refusal(400, 'Invalid rlid');
    const members = membersOf(site, course)
      .filter(({ person }) => activity?.published !== false || isStaff(course, person))
      .map(({ person, roles }) => ({
        status: 'Active',
        ...personalClaims(tool, person),
        user_id: person.sub,
        roles: membershipRoles(roles),
        // Only a roster for a link says what each person's launch would carry.
        ...(rlid
          ? {
              message: [
                { [`${LTI}custom`]: customClaim(site, { tool, course, person }, activity) },
              ],
            }
          : {}),
      }))
      .filter(({ roles }) => !role || roles.includes(role));
    const container = {
      id: urlOf(request).href,
      context: { id: course.contextId, label: course.label, title: course.title },
      members: paged(site, response, members, { usual: 50, most: 50 }),
    };
    sendJson(response, container, MEDIA.roster);
  });

  return router.use(
    onRefusal(({ status, message, body }, response) => {
      const type = STATUS_CODES[status]?.toLowerCase().replaceAll(' ', '_');
      response.json(body ?? { errors: { type, message } });
    }),
  );
}
