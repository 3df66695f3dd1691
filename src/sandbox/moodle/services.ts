import { Router, type Request, type Response } from 'express';
import { z } from 'zod';
import { fieldsOf, isoSeconds, onRefusal, parseJson, urlOf, withQuery } from '../http.js';
import { personalClaims } from '../lti/launch.js';
import { callerOf } from '../lti/service-tokens.js';
import { LTI, MEDIA, OUTCOME_CLAIM, SCOPES } from '../lti/vocabulary.js';
import { found, Refusal, type Site } from '../site.js';
import { activityOf, addColumn, matchingColumns, rescale } from '../world/activities.js';
import { findCourse } from '../world/courses.js';
import { membersOf } from '../world/people.js';
import type { Column, Course, Tool } from '../world/records.js';
import { lineItemUrl, rosterUrl } from './addresses.js';
import { outcomeClaim, usernameOf } from './claims.js';
import { sendErrorPage } from './errors.js';
import { receiveScore } from './scores.js';

const ITEMS = '/:courseId/lineitems';
const ITEM = `${ITEMS}/:id/lineitem`;
const READ = [SCOPES.lineItems, SCOPES.readLineItems];

const lineItemSchema = z.looseObject({
  label: z.string(),
  scoreMaximum: z.number(),
  resourceId: z.string().optional(),
  tag: z.string().optional(),
  resourceLinkId: z.coerce.string().optional(),
  submissionReview: z.looseObject({}).optional(),
});

function send(response: Response, type: string, body?: unknown): void {
  response.type(`${type}; charset=utf-8`).send(Buffer.from(JSON.stringify(body) ?? ''));
}

/** Media types must match exactly: the body's when there is one, else the one asked for. */
function admit(
  site: Site,
  request: Request,
  type: string,
  anyOf: string[],
): { tool: Tool; course: Course } {
  const hasBody = request.method === 'POST' || request.method === 'PUT';
  const given = request.get(hasBody ? 'content-type' : 'accept') ?? '';
  const fits = request.method === 'DELETE' || given.split(/[,;]/).some((t) => t.trim() === type);
  if (hasBody && !fits) throw new Refusal(400, `No handler found for ${request.path}  ${given}`);
  const caller = callerOf(site, request);
  if (!caller?.tool.enabled || !anyOf.some((scope) => caller.scopes.includes(scope))) {
    throw new Refusal(401, 'Unauthorized');
  }
  if (!fits) throw new Refusal(400, 'No context or unsupported content type');
  const id = String(request.params.courseId);
  return {
    tool: caller.tool,
    course: found(findCourse(site, id), `Not Found: Course ${id} doesn't exist`),
  };
}

function admitToColumn(
  site: Site,
  request: Request,
  type: string,
  anyOf: string[],
): [Course, Column] {
  const { tool, course } = admit(site, request, type, anyOf);
  const id = String(request.params.id);
  const column = matchingColumns(course, tool, {}).find((candidate) => candidate.id === id);
  return [course, found(column, `Not Found: Grade item ${id} doesn't exist`)];
}

function lineItemFrom(request: Request): z.infer<typeof lineItemSchema> {
  const item = lineItemSchema.safeParse(parseJson(request.body)).data;
  if (!item) throw new Refusal(400, 'No label or Score Maximum');
  return item;
}

function lineItemJson(site: Site, course: Course, column: Column): object {
  const { label, scoreMaximum, resourceId = '', tag = '', submissionReview } = column;
  const linkId = activityOf(course, column)?.linkId;
  return {
    id: lineItemUrl(site, course, column),
    ...{ label, scoreMaximum, resourceId, tag },
    ...{ resourceLinkId: linkId, ltiLinkId: linkId, submissionReview },
  };
}

function windowOf(request: Request): { from: number; limit: number } {
  const { from, limit } = fieldsOf(request);
  return { from: Number(from) || 0, limit: Number(limit) > 0 ? Number(limit) : Infinity };
}

/** AGS paging. Its Link header has curly quotes and HTML-escaped addresses. */
function paged<T>(response: Response, rows: T[]): T[] {
  const { from, limit } = windowOf(response.req);
  if (limit === Infinity) return rows;
  const starts = {
    first: 0,
    prev: from - limit,
    canonical: from,
    next: from + limit,
    last: Math.floor((rows.length - 1) / limit) * limit,
  };
  const links = Object.entries(starts)
    .filter(([, start]) => start >= 0 && start < rows.length)
    .map(([rel, start]) => {
      const url = withQuery(urlOf(response.req), { from: String(start) });
      return `<${url.replaceAll('&', '&amp;')}>; rel=“${rel}”`;
    });
  response.set('Link', Buffer.from(links.join(', ')).toString('latin1'));
  return rows.slice(from, from + limit);
}

function resultsJson(site: Site, course: Course, column: Column, onlyUser?: string): object[] {
  const scoreOf = lineItemUrl(site, course, column);
  return Object.entries(column.grades)
    .filter(([userId]) => !onlyUser || userId === onlyUser)
    .filter(
      ([, { score, comments, byTeacher }]) => score !== null || comments.length > 0 || byTeacher,
    )
    .map(([userId, { score, comments, timestamp }]) => ({
      id: `${scoreOf.replace('?', '/results?')}&user_id=${userId}`,
      userId,
      ...(score !== null && {
        resultScore: score,
        resultMaximum: column.scoreMaximum,
        comment: comments[0],
        scoreOf,
        timestamp: isoSeconds(timestamp ?? 0, '+00:00'),
      }),
    }));
}

function sendRoster(site: Site, request: Request, response: Response): void {
  const { tool, course } = admit(site, request, MEDIA.roster, [SCOPES.roster]);
  const { role, rlid } = fieldsOf(request);
  const activity = course.activities.find(({ linkId }) => linkId === rlid);
  if (rlid && !activity) throw new Refusal(404, `Not Found: LTI link ${rlid} doesn't exist`);
  const members = membersOf(site, course)
    .map(({ person, roles }) => {
      const personal = personalClaims(tool, person);
      // Only those who can edit count as instructors, so a non-editing teacher is a learner.
      const edits = roles.includes('teacher') || roles.includes('designer');
      return {
        status: 'Active',
        roles: [edits ? 'Instructor' : 'Learner'],
        message: activity && [
          {
            [`${LTI}message_type`]: 'LtiResourceLinkRequest',
            [OUTCOME_CLAIM]: outcomeClaim(site, tool, activity, person),
          },
        ],
        user_id: person.id,
        lis_person_sourcedid: '',
        ...personal,
        ...('name' in personal && { ext_user_username: usernameOf(person) }),
      };
    })
    .filter(({ roles }) => !role || roles.includes(role.split('#').at(-1) ?? ''));
  const id = rosterUrl(site, course, tool);
  const { from, limit } = windowOf(request);
  if (from + limit < members.length) {
    // The next page forgets the role filter.
    const next = withQuery(id, { limit: String(limit), from: String(from + limit), rlid });
    response.set('Link', `<${next}>; rel="next"`);
  }
  const context = { id: course.id, label: course.label, title: course.title };
  send(response, MEDIA.roster, { id, context, members: members.slice(from, from + limit) });
}

/** Line items, scores, results and the roster, below /mod/lti/services.php. */
export function serviceRoutes(site: Site): Router {
  const router = Router();

  router.get(ITEMS, (request, response) => {
    const { tool, course } = admit(site, request, MEDIA.lineItems, READ);
    const columns = paged(response, matchingColumns(course, tool, fieldsOf(request)));
    send(
      response,
      MEDIA.lineItems,
      columns.map((column) => lineItemJson(site, course, column)),
    );
  });

  router.post(ITEMS, (request, response) => {
    const { tool, course } = admit(site, request, MEDIA.lineItem, [SCOPES.lineItems]);
    const item = lineItemFrom(request);
    const activity = course.activities.find(({ linkId }) => linkId === item.resourceLinkId);
    if (item.resourceLinkId && !activity) throw new Refusal(403, 'Forbidden');
    const column = addColumn(site, course, tool, item, activity);
    send(response.status(201), MEDIA.lineItem, { ...item, id: lineItemUrl(site, course, column) });
  });

  router.get(ITEM, (request, response) => {
    const [course, column] = admitToColumn(site, request, MEDIA.lineItem, READ);
    send(response, MEDIA.lineItem, lineItemJson(site, course, column));
  });

  router.put(ITEM, (request, response) => {
    const [course, column] = admitToColumn(site, request, MEDIA.lineItem, [SCOPES.lineItems]);
    const item = lineItemFrom(request);
    const { label, scoreMaximum, resourceId, tag, submissionReview } = item;
    for (const grade of Object.values(column.grades)) {
      if (grade.score === null || grade.overridden || grade.locked) continue;
      grade.score = rescale(grade.score, column.scoreMaximum, scoreMaximum);
    }
    Object.assign(column, { label, scoreMaximum, resourceId, tag, submissionReview });
    send(response, MEDIA.lineItem, { ...item, id: lineItemUrl(site, course, column) });
  });

  router.delete(ITEM, (request, response) => {
    const [course, column] = admitToColumn(site, request, MEDIA.lineItem, [SCOPES.lineItems]);
    course.columns = course.columns.filter((other) => other !== column);
    response.status(204).end();
  });

  router.post(`${ITEM}/scores`, (request, response) => {
    const [course, column] = admitToColumn(site, request, MEDIA.score, [SCOPES.scores]);
    receiveScore(site, course, column, String(request.body));
    send(response, MEDIA.score);
  });

  router.get(`${ITEM}/results`, (request, response) => {
    const [course, column] = admitToColumn(site, request, MEDIA.results, [SCOPES.results]);
    const { limit, type_id, user_id } = fieldsOf(request);
    if (limit && type_id) {
      return sendErrorPage(response, 'Exception - Call to a member function out() on null');
    }
    send(response, MEDIA.results, paged(response, resultsJson(site, course, column, user_id)));
  });

  router.get('/CourseSection/:courseId/bindings/:typeId/memberships', (request, response) =>
    sendRoster(site, request, response),
  );

  router.use((request) => {
    throw new Refusal(400, `No handler found for ${request.path}`);
  });

  return router.use(
    onRefusal(({ status, message: reason, body }, response, request) => {
      response.statusMessage = reason.replace(/[^ -~]/g, ' ').slice(0, 1000);
      if (body) return send(response, MEDIA.score, body);
      const { method, originalUrl: url } = request;
      const [accept, contentType] = [request.get('accept'), request.get('content-type')];
      response.json({ status, reason, request: { method, url, accept, contentType } });
    }),
  );
}
