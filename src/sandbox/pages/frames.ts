import { Router } from 'express';
import { flavourOf } from '../flavours.js';
import { fieldsOf } from '../http.js';
import { resolveLaunch } from '../lti/launch.js';
import { loginOriginOf, type Site } from '../site.js';
import { activityById } from '../world/activities.js';
import { findCourse } from '../world/courses.js';
import { findPerson, isStaff } from '../world/people.js';
import type { Person } from '../world/records.js';
import { findTool, toolById } from '../world/tools.js';
import { rememberStaff, render, sendAutoForm } from './render.js';
import { COURSE, inCourse, pathTo, PERSON, viewerOf } from './viewer.js';

const FORWARDING_PATH = '/post_message_forwarding';

/** What the frame view needs in order to launch a tool. */
export function frameOf(
  site: Site,
  person: Person,
  query: Partial<Record<string, string>>,
): object {
  const given = Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]);
  const { platformStorage, storageReplies, storageTarget } = site.settings;
  const storage = site.kind === 'canvas' && platformStorage && storageReplies;
  return {
    src: `${pathTo(person)}/launch?${new URLSearchParams(given)}`,
    canvas: site.kind === 'canvas',
    storageTarget: storage && storageTarget,
    forwardingUrl: storage && storageTarget !== '_parent' && loginOriginOf(site) + FORWARDING_PATH,
  };
}

export function frameRoutes(site: Site): Router {
  const router = Router();

  router.get(FORWARDING_PATH, (_, response) => {
    render(response, 'forwarding', { title: 'Platform storage', bare: true });
  });

  router.get(`${PERSON}/launch`, (request, response) => {
    delete response.locals.chrome;
    const query = fieldsOf(request);
    const person = viewerOf(site, request);
    const course = findCourse(site, query.course);
    const launch = resolveLaunch(site, {
      person,
      course,
      activity: course && query.activity ? activityById(course, query.activity) : undefined,
      placement: query.placement,
      tool: findTool(site, query.tool),
      reviewOf: findPerson(site, query.review),
      platformStorage: site.settings.platformStorage && !query.window,
    });
    if (course && isStaff(course, person)) rememberStaff(response, person.id);
    sendAutoForm(response, flavourOf(site).loginForm(site, launch));
  });

  router.get([`${PERSON}/tools/:clientId`, `${COURSE}/tools/:clientId`], (request, response) => {
    const course = request.params.courseId ? inCourse(site, request).course : undefined;
    const { name, clientId } = toolById(site, request.params.clientId);
    const placement = course ? 'course_navigation' : 'account_navigation';
    const query = { course: course?.id, tool: clientId, placement };
    render(response, 'tool', { title: name, frame: frameOf(site, viewerOf(site, request), query) });
  });

  return router;
}
