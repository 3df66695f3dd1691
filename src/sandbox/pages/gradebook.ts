import { Router } from 'express';
import { fieldsOf } from '../http.js';
import { Refusal, type Site } from '../site.js';
import { activityOf, setGrade } from '../world/activities.js';
import { displayName, isStaff, withRole } from '../world/people.js';
import type { Column, Person } from '../world/records.js';
import { render } from './render.js';
import { COURSE, inCourse, pathTo } from './viewer.js';

interface Edit {
  column: Column;
  student: Person;
  points: number | 'excused' | null;
}

const cellName = (column: Column, student: Person): string => `${column.id}-${student.id}`;

const shown = (score: number | null = null): string =>
  score === null ? '' : String(Number(score.toFixed(2)));

export function gradebookRoutes(site: Site): Router {
  const router = Router();

  router.get(`${COURSE}/grades`, (request, response) => {
    const { person, course } = inCourse(site, request);
    const staff = isStaff(course, person);
    const columns = course.columns.filter(
      (c) => staff || activityOf(course, c)?.published !== false,
    );
    const students = withRole(site, course, 'student').filter((s) => staff || s === person);
    const cell = (column: Column, student: Person): object => {
      const grade = column.grades[student.id];
      const activity = activityOf(course, column);
      return {
        name: cellName(column, student),
        label: `${displayName(student)}, ${column.label}`,
        score: grade?.excused ? 'EX' : shown(grade?.score),
        awaitsMarking: grade?.awaitsMarking,
        late: grade?.late,
        edited: staff && grade?.overridden,
        review:
          grade && activity?.linkId && `${pathTo(person, course, activity)}?review=${student.id}`,
      };
    };
    render(response, 'gradebook', {
      title: 'Grades',
      staff,
      saved: fieldsOf(request).saved,
      columns: columns.map(({ label, scoreMaximum }) => ({ label, scoreMaximum })),
      rows: students.map((student) => ({
        name: displayName(student),
        cells: columns.map((column) => cell(column, student)),
      })),
    });
  });

  router.post(`${COURSE}/grades`, (request, response) => {
    const { person, course } = inCourse(site, request, 'staff');
    const fields = fieldsOf(request);
    const students = withRole(site, course, 'student');
    const edits = course.columns.flatMap((column) =>
      students.flatMap((student): Edit | [] => {
        const text = fields[`grade-${cellName(column, student)}`]?.trim();
        // Compared with what the page showed, so a score that arrived since is not wiped.
        if (text === undefined || text === fields[`was-${cellName(column, student)}`]) return [];
        if (site.kind === 'canvas' && /^ex$/i.test(text))
          return { column, student, points: 'excused' };
        const points = text === '' ? null : Number(text.replace(',', '.'));
        if (points === null || (Number.isFinite(points) && points >= 0))
          return { column, student, points };
        throw new Refusal(
          400,
          `“${text}” for ${displayName(student)} is not a number of points. Go back and correct it.`,
        );
      }),
    );
    for (const { column, student, points } of edits) setGrade(site, column, student, points);
    response.redirect(303, `${pathTo(person, course)}/grades?saved=1`);
  });

  return router;
}
