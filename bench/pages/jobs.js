// Every kind of job, and the sweeps that grow with a course, in a worker process of its own.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { newId } from '#itemwise/plumbing/ids';
import { Attempts } from '#itemwise/store/attempts';
import { loadCourse } from '#itemwise/store/courses';
import { Grades } from '#itemwise/store/grades';
import { ItemTags } from '#itemwise/store/item-details';
import { loadVersions } from '#itemwise/store/items';
import { Members, personIdOf } from '#itemwise/store/members';
import { AWAITS_RESCORE } from '#itemwise/store/model';
import { enqueue, jobsOf } from '#itemwise/store/queue';
import { Quizzes } from '#itemwise/store/quizzes';
import { WritingJobs } from '#itemwise/store/writing-jobs';
import { requestRating } from '#itemwise/workflows/authoring/request-writing';
import { requestCalibration } from '#itemwise/workflows/calibration/request';
import { staffJob } from '#itemwise/workflows/grades/roster';
import { queueLearning } from '#itemwise/workflows/objectives/suggestions';
import { nightJob } from '#itemwise/workflows/operations/nightly';
import { checkingJob } from '#itemwise/workflows/questions/model-checks';
import { madeUpCourse } from '../../tests/authoring/model/fixtures.js';
import { uploadResults } from '../../tests/past-results/upload.js';
import { eventually } from '../../tests/support/eventually.js';
import { startModelServer } from '../../tests/support/model-server.js';
import { all } from '../../tests/support/quiz.js';
import { report, resultsSheet, SIZE } from './large-course.js';

const PATIENCE_MS = 600_000;

const write = ({ post }, material, more) =>
  post('/quizzes/new', { title: 'Written', material, count: 20, ...more });

async function lastWritten(scope) {
  const quiz = await Quizzes.findOne({ ...scope, title: 'Written', 'entries.0': { $exists: true } })
    .sort('-createdAt')
    .orFail();
  const [item] = await loadVersions(quiz, quiz.entries);
  return { item, path: `/quizzes/${quiz.id}/items/${item.itemId}` };
}

/** The LMS comes to know the students who are copies, with none of their grades in its gradebook. */
async function enrolCopies({ lms, scope }) {
  const { institutionId, issuer } = await loadCourse(scope);
  const changes = (await Members.find({ ...scope, name: /^Student / })).map(({ personId }) => {
    const person = lms.addPerson({ name: `Student ${personId}` });
    lms.enrol(lms.sample.course, person, 'student');
    const $set = { personId: personIdOf(institutionId, issuer, person.sub), lmsId: person.sub };
    return { updateMany: { filter: { institutionId, personId }, update: { $set } } };
  });
  // Mongoose leaves out the field that attempts lack.
  for (const model of [Members, Attempts]) await model.bulkWrite(changes);
  const personId = changes.map(({ updateMany }) => updateMany.filter.personId);
  await Grades.deleteMany({ ...scope, personId });
}

/** Each case sets work going. It is measured until the worker has nothing left to do. */
const WITHOUT_MODEL = {
  'starting, with formulas and outcomes due': () => null,
  'learning objectives from 500 files': ({ scope }) => queueLearning(scope),
  async 'reading 500 files from the LMS, and the definition writer on them'(course) {
    const { lms, open, uploads } = course;
    for (const { path, passages } of madeUpCourse({ files: SIZE.files, passages: 20 })) {
      const text = passages.map((one) => `# ${one.locator}\n\n${one.text}`).join('\n\n');
      const body = text.replace(/The (\w+) of a \w+ turns/, 'A $1 is a machine that turns');
      lms.addContent(lms.sample.course, { name: path, body });
    }
    const ids = all(await open('/quizzes/new'), '[name=material]').map(({ value }) => value);
    await write(
      course,
      ids.filter((id) => !uploads.includes(id)),
    );
  },
  "an assistant's prompt from 500 files": (course) =>
    write(course, course.uploads, { by: 'assistant' }),
  async 'replacing a question'({ scope, post }) {
    await post(`${(await lastWritten(scope)).path}/replace`);
  },
  async 'analysing 1,000 by 20 results'({ home }) {
    const sheet = resultsSheet(SIZE.students, SIZE.questions);
    await (await uploadResults(home, { 'Midterm.csv': sheet })).submit('#confirm');
  },
  async 'rescoring and delivering 1,000 grades'(course) {
    const { quiz, post } = course;
    await enrolCopies(course);
    const [{ wordingId }] = await loadVersions(quiz, quiz.entries.slice(-2));
    const preview = await post(`/quizzes/${quiz.id}/regrade/${wordingId}`, { rule: 'credit' });
    await preview.submit('#apply');
  },
  'a roster of 1,000': ({ scope }) => enqueue(staffJob, scope),
  // The night does the same for the large course, which takes half a minute.
  'calibrating an empty course now': ({ next }) => requestCalibration(next.scope),
  'a night: calibration, outcomes and the gradebook': ({ scope: { institutionId } }) =>
    enqueue(nightJob, { institutionId, night: new Date(), runId: newId() }),
};

const WITH_MODEL = {
  'a model writing on a topic from 500 files': (course) =>
    write(course, course.uploads, { topics: 'page 3' }),
  async 'a model replacing an option'({ scope, post }) {
    const { item, path } = await lastWritten(scope);
    const wrong = item.body.options.find(({ id }) => !item.key.accepted.includes(id));
    await post(`${path}/options/${wrong.id}/replace`);
  },
  'a model checking 200 keys': ({ scope, exam }) =>
    enqueue(checkingJob, { ...scope, id: newId(), of: { quizId: exam.id } }),
  'a model proposing objectives from 500 files': ({ post, uploads }) =>
    post('/objectives/propose', { material: uploads }),
  async 'a model rating 500 questions'({ lms, scope, spare }) {
    const items = await loadVersions(scope, spare.slice(0, 500));
    await requestRating(lms.instructorIn(lms.sample.course), items);
  },
  async 'a model tagging questions'({ scope, spare, post }) {
    const itemId = { $in: spare.map((row) => row.itemId) };
    await ItemTags.updateMany({ ...scope, itemId }, { objectiveId: null });
    await post('/objectives/tag/model');
  },
};

async function assertIdle(scope) {
  for (const model of [Attempts, Quizzes])
    assert.equal(await model.exists({ ...scope, ...AWAITS_RESCORE }), null);
  assert.equal(await Grades.exists({ ...scope, state: 'sending' }), null);
  const busy = (await jobsOf(scope.institutionId)).filter(({ pending }) => pending > 0);
  assert.deepEqual(busy, []);
}

/** Gives the kinds of job that this worker had no cause to run. */
async function measureWorker(figure, course, cases, env) {
  const { scope } = course;
  const worker = fork(new URL('worker.js', import.meta.url), { env: { ...course.env, ...env } });
  const spent = async () => (worker.send('spent'), (await once(worker, 'message'))[0]);
  await once(worker, 'message');
  try {
    for (const [name, start] of Object.entries(cases)) {
      await start(course);
      await eventually(() => assertIdle(scope), PATIENCE_MS);
      report(figure, name, await spent());
      assert.deepEqual(await jobsOf(scope.institutionId), []);
      assert.deepEqual(await WritingJobs.find({ ...scope, state: 'failed' }, 'outcome'), []);
    }
    return (await spent()).notRun;
  } finally {
    worker.disconnect();
    await once(worker, 'exit');
  }
}

export async function measureJobs(figure, course) {
  const model = await startModelServer();
  try {
    const notRun = await measureWorker(figure, course, WITHOUT_MODEL);
    const norThen = await measureWorker(figure, course, WITH_MODEL, model.env);
    const missed = notRun.filter((kind) => norThen.includes(kind));
    figure(['kinds of job left out', ...missed].join(', '), missed.length, { atMost: 0 });
  } finally {
    await model.close();
  }
}
