// Every kind of job, and the sweeps that grow with a course, in a worker process of its own.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { newId } from '#itemwise/plumbing/ids';
import { Attempts } from '#itemwise/store/attempts';
import { Courses } from '#itemwise/store/courses';
import { Erasures, hashOf } from '#itemwise/store/erasures';
import { Grades } from '#itemwise/store/grades';
import { ItemTags } from '#itemwise/store/item-details';
import { loadVersions } from '#itemwise/store/items';
import { Members } from '#itemwise/store/members';
import { AWAITS_RESCORE } from '#itemwise/store/model';
import { enqueue, jobsOf } from '#itemwise/store/queue';
import { loadQuiz, Quizzes } from '#itemwise/store/quizzes';
import { WritingJobs } from '#itemwise/store/writing-jobs';
import { requestRating } from '#itemwise/workflows/authoring/request-writing';
import { staffJob } from '#itemwise/workflows/grades/roster';
import { queueLearning } from '#itemwise/workflows/objectives/suggestions';
import { nightJob } from '#itemwise/workflows/operations/nightly';
import { checkingJob } from '#itemwise/workflows/questions/model-checks';
import { uploadResults } from '../../tests/past-results/upload.js';
import { eventually } from '../../tests/support/eventually.js';
import { startModelServer } from '../../tests/support/model-server.js';
import { all } from '../../tests/support/quiz.js';
import { inLargeCourse, report, resultsSheet, SIZE } from './large-course.js';

const PATIENCE_MS = 600_000;
const pathOf = ({ url }) => /\/quizzes\/\w+/.exec(url)[0];

const write = ({ post }, material, more) =>
  post('/quizzes/new', { title: 'Written', material, count: 20, ...more });

async function lastWritten(scope) {
  const quiz = await Quizzes.findOne({ ...scope, title: 'Written', 'entries.0': { $exists: true } })
    .sort('-createdAt')
    .orFail();
  const [item] = await loadVersions(quiz, quiz.entries);
  return { item, path: `/quizzes/${quiz.id}/items/${item.itemId}` };
}

/** Each case sets work going. It is measured until the worker has nothing left to do. */
const WITHOUT_MODEL = {
  'the formulas of an exam': () => null,
  'learning objectives from 500 files': ({ scope }) => queueLearning(scope),
  'the definition writer on 500 files': (course) => write(course, course.uploads),
  async 'reading 500 files from the LMS, and writing from them'(course) {
    const { lms, open, uploads } = course;
    for (let at = 0; at < SIZE.files; at++) {
      const terms = ['delta', 'dune', 'levee', 'moraine'].map((term, n) => {
        return `A ${term}${at} is a landform that ${['rivers', 'winds', 'floods', 'glaciers'][n]} leave in zone ${at}.`;
      });
      lms.addContent(lms.sample.course, { name: `notes-${at}.md`, body: terms.join('\n\n') });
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
  async 'rescoring and delivering 1,000 grades'({ lms, scope, quiz, post }) {
    for (const { personId } of await Members.find({ ...scope, name: /^Student / })) {
      const person = lms.addPerson({ name: `Student ${personId}` });
      lms.enrol(lms.sample.course, person, 'student');
      await Members.updateOne({ ...scope, personId }, { lmsId: person.sub });
    }
    const [{ wordingId }] = await loadVersions(quiz, quiz.entries.slice(-2));
    const preview = await post(`/quizzes/${quiz.id}/regrade/${wordingId}`, { rule: 'credit' });
    await preview.submit('#apply');
  },
  'a roster of 1,000': ({ scope }) => enqueue(staffJob, scope),
  'calibrating now': ({ quiz, post }) => post(`/quizzes/${quiz.id}/report/recalibrate`),
  'a night: calibration, outcomes and the gradebook': ({ scope: { institutionId } }) =>
    enqueue(nightJob, { institutionId, night: new Date(), runId: newId() }),
};

const WITH_MODEL = {
  'a model writing from 500 files': (course) => write(course, course.uploads),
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
    for (const [name, start] of cases) {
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

export async function measure(figure, course, names) {
  const among = (cases) => Object.entries(cases).filter(([name]) => names?.includes(name) ?? true);
  const model = await startModelServer();
  try {
    const notRun = await measureWorker(figure, course, among(WITHOUT_MODEL));
    const norThen = await measureWorker(figure, course, among(WITH_MODEL), model.env);
    const missed = notRun.filter((kind) => norThen.includes(kind));
    figure(['kinds of job left out', ...missed].join(', '), missed.length, { atMost: 0 });
  } finally {
    await model.close();
  }
}

export const run = (figure) => inLargeCourse((course) => measure(figure, course));
