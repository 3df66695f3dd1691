import { Router, type Request } from 'express';
import { fieldsOf } from '../http.js';
import { selections, type Selection } from '../lti/deep-linking.js';
import { PICKERS } from '../lti/launch.js';
import { found, type Site } from '../site.js';
import { addActivity, columnsOf, type ActivityDetails } from '../world/activities.js';
import { mayEdit } from '../world/people.js';
import type { Activity, Course, Person } from '../world/records.js';
import { toolById, toolsIn } from '../world/tools.js';
import { frameOf } from './frames.js';
import { render } from './render.js';
import { COURSE, inCourse, pathTo, PERSON, WORDS, type Link } from './viewer.js';

const MOODLE_MAX_POINTS = 100;

const moodleAccepts = (points?: number): boolean =>
  points === undefined || (Number.isInteger(points) && points >= 1 && points <= MOODLE_MAX_POINTS);

/** A link to each tool's first Deep Linking placement, and in Canvas to its place in a module. */
export function pickerLinks(site: Site, person: Person, course: Course): Link[] {
  if (!mayEdit(site, course, person)) return [];
  const tools = toolsIn(site, course).filter(({ inChooser }) => inChooser);
  return tools.flatMap(({ name, clientId, placements }) => {
    const offered = PICKERS.filter((p) => placements.some((x) => x.placement === p));
    const inModule =
      site.kind === 'canvas' ? offered.slice(1).filter((p) => p === 'link_selection') : [];
    const from = tools.length > 1 ? ` from ${name}` : '';
    return [...offered.slice(0, 1), ...inModule].map((placement, at) => ({
      label: `Add ${at === 0 ? `an ${WORDS[site.kind].activity}` : 'a module item'}${from}`,
      href: `${pathTo(person, course)}/add/${clientId}?placement=${placement}`,
    }));
  });
}

function selectionOf(site: Site, request: Request): Selection & { course: Course } {
  const gone = 'This selection was already saved, or has expired.';
  const selection = found(selections.read(site, String(request.params.ticket)), gone);
  return { ...selection, course: found(selection.launch.course, gone) };
}

/** Picking content again changes what an activity launches and keeps its link id. */
function replaceContent(
  site: Site,
  course: Course,
  activity: Activity,
  item: ActivityDetails,
): Activity {
  const { title, description = '', url, custom = {}, resourceId, tag, points } = item;
  const own = columnsOf(course, activity).filter(({ coupled }) => coupled);
  // Content without a line item unticks Moodle's grades box, and saving then deletes the column.
  if (site.kind === 'moodle' && points === undefined)
    course.columns = course.columns.filter((column) => !own.includes(column));
  for (const column of own) {
    Object.assign(column, {
      label: title,
      resourceId,
      tag,
      scoreMaximum: points ?? column.scoreMaximum,
    });
  }
  return Object.assign(activity, { title, description, url, custom });
}

function save(
  site: Site,
  { course, launch }: ReturnType<typeof selectionOf>,
  items: ActivityDetails[],
): Activity[] {
  return items.map((item, index) => {
    if (launch.replaces && index === 0) return replaceContent(site, course, launch.replaces, item);
    const activity = addActivity(site, course, item);
    // Several items skip Moodle's form and its check, and the column then stores no scores.
    if (site.kind === 'moodle' && (item.points ?? 0) > MOODLE_MAX_POINTS) {
      for (const column of columnsOf(course, activity)) {
        Object.assign(column, { textOnly: true, scoreMaximum: MOODLE_MAX_POINTS });
      }
    }
    return activity;
  });
}

export function pickerRoutes(site: Site): Router {
  const router = Router();

  router.get(`${COURSE}/add/:clientId`, (request, response) => {
    const { person, course } = inCourse(site, request, 'editor');
    const { name, clientId } = toolById(site, request.params.clientId);
    const { placement, select } = fieldsOf(request);
    const query = { course: course.id, tool: clientId, placement };
    const isModuleItem = site.kind === 'canvas' && placement === 'link_selection';
    render(response, 'picker', {
      title: isModuleItem ? 'Add a module item' : `Add an ${WORDS[site.kind].activity}`,
      tool: name,
      placement,
      frame: (site.kind === 'canvas' || select) && frameOf(site, person, query),
    });
  });

  // This page opens inside the picker's frame, and its form and links leave the frame.
  router.all(`${PERSON}/selections/:ticket`, (request, response) => {
    const selection = selectionOf(site, request);
    const { course, launch, created, message } = selection;
    const { title, points, publish } = fieldsOf(request);
    const isModuleItem = site.kind === 'canvas' && launch.placement === 'link_selection';
    const only = selection.items.length === 1 ? selection.items[0] : undefined;
    const edits = only && {
      title: title?.trim() || only.title,
      points: points === undefined ? only.points : points === '' ? undefined : Number(points),
    };
    const items = only
      ? [{ ...only, ...edits, ...(publish && { published: true }) }]
      : selection.items;
    const valid = site.kind === 'moodle' ? moodleAccepts(edits?.points) : (edits?.points ?? 0) >= 0;

    if (request.method === 'POST' && valid) {
      selections.spend(site, String(request.params.ticket));
      const saved = save(site, selection, items);
      return response.redirect(303, pathTo(launch.person, course, only && saved[0]));
    }
    const rule =
      site.kind === 'moodle'
        ? `a whole number from 1 to ${MOODLE_MAX_POINTS}`
        : 'a number of 0 or more';
    render(response, 'selection', {
      title: `Save the ${isModuleItem ? 'module item' : WORDS[site.kind].activity}`,
      isModuleItem,
      bare: request.method === 'GET',
      canvas: site.kind === 'canvas',
      error: request.method === 'POST' && `The points must be ${rule}.`,
      courseHref: pathTo(launch.person, course),
      only: edits,
      items,
      created: created.map((activity) => ({
        title: activity.title,
        href: pathTo(launch.person, course, activity),
      })),
      message,
    });
  });

  return router;
}
