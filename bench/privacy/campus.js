// A large institution in the database, and what a command costs on it.
import { database } from '#itemwise/plumbing/database';
import { range } from '#itemwise/psychometrics/arithmetic';
import { personOf, quizIdOf, storeSitting } from '../../tests/calibration/seed.js';
import { itemwise } from '../../tests/support/cli.js';

export const institutionId = 'bench';
const [STUDENTS, ITEMS, COURSES_EACH] = [50, 20, 10];
const insert = (name, records) => database().collection(name).insertMany(records);

/** What the product stores of an attempt beyond what calibration reads. */
const AS_RECEIVED = {
  lateAnswers: [],
  history: {
    $map: { input: '$history', in: { $mergeObjects: ['$$this', { receivedAt: '$startedAt' }] } },
  },
};

async function storeCourse(number) {
  const course = { institutionId, courseId: `course ${number}` };
  const students = range(STUDENTS).map((at) => Math.floor(number / COURSES_EACH) * STUDENTS + at);
  const items = range(ITEMS).map((at) => number * ITEMS + at);
  const rows = students.map((student) => ({
    student,
    options: items.map((item) => (item * student) % 4),
  }));
  const id = quizIdOf(course, 'Quiz');
  const people = students.map((student) => ({ ...course, personId: personOf(student) }));
  const named = (at) => ({
    name: `Student ${students[at]}`,
    lmsId: `${students[at]}`,
    apiId: null,
  });
  await storeSitting(course, { quiz: 'Quiz', items, rows });
  await Promise.all([
    database()
      .collection('attempts')
      .updateMany(course, [{ $set: AS_RECEIVED }]),
    database()
      .collection('courses')
      .updateOne(course, { $set: { lms: 'moodle' } }),
    insert('links', [{ ...course, id, quizId: id, title: 'Assignment' }]),
    insert(
      'members',
      people.map((person, at) => ({ ...person, ...named(at), role: 'student' })),
    ),
    insert(
      'grades',
      people.map((person) => ({ ...person, linkId: id, state: 'delivered', sentScores: [] })),
    ),
  ]);
}

/** Gives the number of responses stored. */
export async function storeCampus(courses) {
  await insert('institutions', [{ id: institutionId, name: 'Bench University' }]);
  for (const number of range(courses)) await storeCourse(number);
  return courses * STUDENTS * ITEMS;
}

/** Printed by the command's own process as it ends. */
const USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

/** Runs the real command, and gives its CPU seconds and peak memory. */
export async function usageOf(args, env) {
  const { status, stderr } = await itemwise(args, { ...env, NODE_OPTIONS: `--import="${USAGE}"` });
  if (status !== 0) throw new Error(stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1));
  return { cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}
