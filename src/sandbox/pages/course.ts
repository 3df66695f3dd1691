import { extname } from 'node:path';
import { Router } from 'express';
import { found, type Site } from '../site.js';
import { columnsOf } from '../world/activities.js';
import { bytesOf, isHidden, isLocked, textOf } from '../world/content.js';
import { copyCourse } from '../world/courses.js';
import { isStaff, mayEdit, mayEnter } from '../world/people.js';
import type { Content, Course, Person } from '../world/records.js';
import { sampleOf } from '../world/samples.js';
import { pickerLinks } from './picker.js';
import { render } from './render.js';
import { COURSE, inCourse, pathTo, PERSON, toolLinks, viewerOf } from './viewer.js';

const contentsFor = (course: Course, person: Person): Content[] =>
  course.contents.filter(
    (content) => isStaff(course, person) || !(isHidden(course, content) || isLocked(content)),
  );

function sectionsOf(course: Course, person: Person): object[] {
  const base = pathTo(person, course);
  const contents = contentsFor(course, person);
  const syllabus = { name: 'Syllabus', type: 'page', href: `${base}/syllabus` };
  return [{ id: undefined, name: 'General' }, ...course.sections]
    .map(({ id, name }) => ({
      name,
      rows: [
        ...(!id && course.syllabus ? [syllabus] : []),
        ...contents
          .filter(({ sectionId }) => sectionId === id)
          .map((content) => ({
            name: content.name,
            type: (content.kind === 'file' && extname(content.name).slice(1, 6)) || content.kind,
            href: `${base}/contents/${content.id}`,
            hidden: isHidden(course, content),
            locked: isLocked(content),
          })),
      ],
    }))
    .filter(({ rows }) => rows.length > 0);
}

/** Where each of the home page's steps leads, in the first course. */
function stepsOf(site: Site): object {
  const { instructor, admin, students, course: sampleCourse } = sampleOf(site);
  const course = site.state.courses[0] ?? sampleCourse;
  const quiz = course.activities.findLast((activity) => columnsOf(course, activity).length > 0);
  return {
    course: course.title,
    tool: toolLinks(site, instructor, course)[0],
    picker: pickerLinks(site, instructor, course)[0],
    quiz: pathTo(instructor, course, quiz),
    student: pathTo(students[0] ?? instructor, course, quiz),
    admin: toolLinks(site, admin, site.kind === 'moodle' ? course : undefined)[0],
  };
}

function termOf(site: Site): object | undefined {
  const { term } = site.state.sample;
  const { instructor, students, otherCourse: course } = sampleOf(site);
  const practice = course.activities.find((activity) => columnsOf(course, activity).length === 0);
  return (
    term && {
      ...term,
      underWay: term.done < term.of,
      course: course.title,
      tool: toolLinks(site, instructor, course)[0],
      practice: practice && pathTo(students[0] ?? instructor, course, practice),
    }
  );
}

export function courseRoutes(site: Site): Router {
  const router = Router();

  router.get('/', (_, response) => response.redirect(pathTo(sampleOf(site).instructor)));

  router.get(PERSON, (request, response) => {
    const person = viewerOf(site, request);
    const courses = site.state.courses
      .filter((course) => mayEnter(course, person))
      .map((course) => ({
        title: course.title,
        label: course.label,
        href: pathTo(person, course),
      }));
    render(response, 'home', {
      title: 'Home',
      canvas: site.kind === 'canvas',
      courses,
      steps: stepsOf(site),
      term: termOf(site),
    });
  });

  router.get(COURSE, (request, response) => {
    const { person, course } = inCourse(site, request);
    const activities = course.activities
      .filter(({ published }) => published || isStaff(course, person))
      .map((activity) => ({
        title: activity.title,
        published: activity.published,
        points: columnsOf(course, activity)[0]?.scoreMaximum,
        href: pathTo(person, course, activity),
      }));
    render(response, 'course', {
      title: course.title,
      base: pathTo(person, course),
      editor: mayEdit(site, course, person),
      pickers: pickerLinks(site, person, course),
      sections: sectionsOf(course, person),
      activities,
    });
  });

  router.post(`${COURSE}/copy`, (request, response) => {
    const { person, course } = inCourse(site, request, 'editor');
    const copy = copyCourse(site, course);
    copy.enrolments = structuredClone(course.enrolments);
    response.redirect(303, pathTo(person, copy));
  });

  router.get(`${COURSE}/syllabus`, (request, response) => {
    render(response, 'content', {
      title: 'Syllabus',
      html: inCourse(site, request).course.syllabus,
    });
  });

  router.get(`${COURSE}/contents/:id`, async (request, response) => {
    const { person, course } = inCourse(site, request);
    const content = found(
      contentsFor(course, person).find(({ id }) => id === request.params.id),
      'There is no such file or page.',
    );
    if (content.kind === 'file') {
      const bytes = await bytesOf(content);
      return void response.attachment(content.name).send(bytes);
    }
    const html = (await Promise.all([content, ...content.parts].map(textOf))).join('\n');
    render(response, 'content', { title: content.name, html });
  });

  return router;
}
