import { readFileSync } from 'node:fs';
import { Quizzes } from '#itemwise/store/quizzes';
import { newCourse } from '../materials/lms/site.js';
import { eventually } from './eventually.js';
import { all, assign } from './quiz.js';

const LECTURES = [
  'geology/lecture-5-plate-tectonics.md',
  'geology/lecture-6-earthquakes.txt',
  'economics/lecture-1-supply-and-demand.md',
];

/** A course of three weeks, whose first has a published quiz of three questions. It needs a worker. */
export async function firstWeeklyQuiz(lms) {
  const site = await newCourse(lms);
  for (const [at, path] of LECTURES.entries()) {
    site.add(path.split('/')[1], {
      section: site.section(`Week ${at + 1}`),
      body: readFileSync(new URL(`../../samples/${path}`, import.meta.url), 'utf8'),
    });
  }
  const form = await site.open('/quizzes/new');
  const material = all(form, '[name=material]')[0].getAttribute('value');
  const { url } = await form.submit('#write', { title: 'Plates', count: '3', material });
  const id = /quizzes\/(\w+)/.exec(url)[1];
  await eventually(async () => (await site.open(`/quizzes/${id}`)).submit('#approve-all'), 120_000);
  const settings = await site.open(`/quizzes/${id}/settings`);
  await settings.submit('#settings', {
    minutes: '15',
    attempts: '2',
    closesAt: '2099-01-09T17:00',
  });
  await assign(lms, { id, course: site.course, person: site.teacher });
  return { ...site, first: await Quizzes.findOne({ institutionId: lms.institutionId, id }) };
}
