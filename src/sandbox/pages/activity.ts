import { Router } from 'express';
import { simulatedStudents, startClass, type ClassRun } from '../client/simulated-class.js';
import { fieldsOf } from '../http.js';
import type { Site } from '../site.js';
import { columnsOf, removeActivity } from '../world/activities.js';
import { duplicateActivity } from '../world/courses.js';
import { displayName, findPerson, isStaff, mayEdit } from '../world/people.js';
import type { Activity } from '../world/records.js';
import { sampleOf } from '../world/samples.js';
import { frameOf } from './frames.js';
import { render } from './render.js';
import { ACTIVITY, atActivity, pathTo } from './viewer.js';

export function activityRoutes(site: Site): Router {
  const router = Router();
  const runs = new WeakMap<Activity, ClassRun>();

  router.get(ACTIVITY, (request, response) => {
    const { person, course, activity } = atActivity(site, request);
    const reviewOf = findPerson(site, fieldsOf(request).review);
    const [column] = columnsOf(course, activity);
    const query = { course: course.id, activity: activity.id, review: reviewOf?.id };
    const manages = mayEdit(site, course, person) && !reviewOf;
    const hasContent = column !== undefined || Object.keys(activity.custom).length > 0;
    render(response, 'activity', {
      title: activity.title,
      base: pathTo(person, course, activity),
      published: activity.published,
      points: column?.scoreMaximum,
      due: activity.dueAt && new Date(activity.dueAt).toUTCString(),
      reviewOf: reviewOf && displayName(reviewOf),
      manages: manages && (hasContent || !activity.published),
      classSize: column && activity.linkId && simulatedStudents(site, activity).length,
      newWindow: activity.newWindow,
      frame: activity.linkId && frameOf(site, person, query),
    });
  });

  router.post(ACTIVITY, (request, response) => {
    const { person, course, activity } = atActivity(site, request, 'editor');
    const { action } = fieldsOf(request);
    let next: Activity | undefined = activity;
    if (action === 'publish' || action === 'unpublish') activity.published = action === 'publish';
    if (action === 'duplicate') next = duplicateActivity(site, activity);
    if (action === 'delete') {
      removeActivity(site, activity);
      next = undefined;
    }
    response.redirect(303, pathTo(person, course, next));
  });

  router.post(`${ACTIVITY}/class`, (request, response) => {
    const { person, activity } = atActivity(site, request, 'staff');
    if (runs.get(activity)?.state !== 'running') {
      runs.set(activity, startClass(site, activity, person).run);
    }
    response.redirect(303, request.originalUrl);
  });

  router.get(`${ACTIVITY}/class`, (request, response) => {
    const { person, course, activity } = atActivity(site, request);
    const run = runs.get(activity);
    const base = pathTo(person, course, activity);
    if (!run || !isStaff(course, person)) return response.redirect(base);
    const [firstStudent = person] = sampleOf(site).students;
    render(response, 'class', {
      title: activity.title,
      ...run,
      done: run.submitted + run.skipped,
      refresh: run.state === 'running',
      refused: run.state === 'refused',
      base,
      grades: `${pathTo(person, course)}/grades`,
      byHand: { label: displayName(firstStudent), href: pathTo(firstStudent, course, activity) },
    });
  });

  return router;
}
