import type { Request, RequestHandler } from 'express';
import { Refusal, type Site } from '../site.js';
import { activityById } from '../world/activities.js';
import { courseById, dashboardOf, findCourse } from '../world/courses.js';
import { displayName, isStaff, mayEdit, mayEnter, personById, schoolOf } from '../world/people.js';
import type { Activity, Course, Person } from '../world/records.js';
import { sampleOf } from '../world/samples.js';
import { toolsIn } from '../world/tools.js';

/** The person is in the address, not in a cookie, so each tab can be someone else. */
export const PERSON = '/as/:personId';
export const COURSE = `${PERSON}/courses/:courseId`;
export const ACTIVITY = `${COURSE}/activities/:activityId`;

export const pathTo = (person: Person, course?: Course, activity?: Activity): string =>
  `/as/${person.id}${course ? `/courses/${course.id}` : ''}${activity ? `/activities/${activity.id}` : ''}`;

/** Each LMS's own words. */
export const WORDS = {
  canvas: {
    lms: 'Canvas',
    activity: 'assignment',
    activities: 'Assignments',
    off: 'Unpublished',
    publish: 'Publish',
    unpublish: 'Unpublish',
  },
  moodle: {
    lms: 'Moodle',
    activity: 'activity',
    activities: 'Activities',
    off: 'Hidden from students',
    publish: 'Show',
    unpublish: 'Hide',
  },
};

export interface Link {
  label: string;
  href: string;
}

type Need = 'member' | 'staff' | 'editor';

export const viewerOf = (site: Site, request: Request): Person =>
  personById(site, request.params.personId);

export function inCourse(
  site: Site,
  request: Request,
  need: Need = 'member',
): { person: Person; course: Course } {
  const person = viewerOf(site, request);
  const course = courseById(site, request.params.courseId);
  const allowed = {
    member: mayEnter(course, person),
    staff: isStaff(course, person),
    editor: mayEdit(site, course, person),
  };
  if (allowed[need]) return { person, course };
  throw new Refusal(
    403,
    `${displayName(person)} may not open this page. Choose someone else under “View as”.`,
  );
}

export function atActivity(
  site: Site,
  request: Request,
  need?: Need,
): { person: Person; course: Course; activity: Activity } {
  const { person, course } = inCourse(site, request, need);
  const activity = activityById(course, request.params.activityId);
  if (activity.published || isStaff(course, person)) return { person, course, activity };
  const { activity: noun, publish } = WORDS[site.kind];
  throw new Refusal(
    403,
    `Students cannot see this ${noun} yet. View it as the instructor and press ${publish}.`,
  );
}

/** The ways into each tool from a course, or from the account when there is no course. */
export function toolLinks(site: Site, person: Person, course?: Course): Link[] {
  const placement = course ? 'course_navigation' : 'account_navigation';
  return toolsIn(site, course ?? person).flatMap((tool) => {
    const dashboard = site.kind === 'moodle' && course && dashboardOf(course, tool);
    if (dashboard) return { label: tool.name, href: pathTo(person, course, dashboard) };
    const placed = tool.placements.find((candidate) => candidate.placement === placement);
    const staffOnly = !course || placed?.visibility === 'admins';
    if (!placed || (staffOnly && !(course ? isStaff(course, person) : person.admin))) return [];
    return {
      label: placed.label ?? tool.name,
      href: `${pathTo(person, course)}/tools/${tool.clientId}`,
    };
  });
}

function navigation(site: Site, person: Person, course?: Course): Link[] {
  const base = pathTo(person, course);
  if (!course) {
    const admin = person.admin ? [{ label: 'Administration', href: `${base}/admin` }] : [];
    return [{ label: 'Home', href: base }, ...toolLinks(site, person), ...admin];
  }
  return [
    { label: 'Course', href: base },
    { label: 'Grades', href: `${base}/grades` },
    ...(site.kind === 'canvas' ? toolLinks(site, person, course) : []),
  ];
}

/** Gives the layout its header and navigation. */
export const chrome =
  (site: Site): RequestHandler =>
  (request, response, next) => {
    const person = viewerOf(site, request);
    const path = request.originalUrl.split('?')[0] ?? '';
    const course = findCourse(site, /\/courses\/(\d+)/.exec(path)?.[1]);
    const { instructor, admin, students } = sampleOf(site);
    // Switching person keeps the page where others can see it too, else goes up to the course.
    const shared = /^\/as\/\d+(\/courses\/\d+(\/grades|\/activities\/\d+|\/tools\/\w+$)?)?/;
    const rest = shared.exec(path)?.[1] ?? '';
    response.set('X-Frame-Options', 'SAMEORIGIN');
    response.locals.chrome = {
      words: WORDS[site.kind],
      school: schoolOf(site, person).name,
      home: pathTo(person),
      courseTitle: course?.title,
      courseLabel: course?.label,
      people: [...new Set([instructor, students[0] ?? instructor, admin, person])].map((other) => ({
        label: displayName(other),
        href: pathTo(other) + rest,
        current: other === person,
      })),
      navigation: navigation(site, person, course).map((link) => ({
        ...link,
        current: link.href === path,
      })),
    };
    next();
  };
