import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { workOnCalibration } from '#itemwise/jobs/calibrate';
import { log } from '#itemwise/plumbing/log';
import { range } from '#itemwise/psychometrics/arithmetic';
import { fitModelSync } from '#itemwise/psychometrics/sampler/fit-model';
import { Anchors, Scales } from '#itemwise/store/calibrations';
import { parametersOf } from '#itemwise/store/item-parameters';
import { ItemReviews } from '#itemwise/store/item-reviews';
import { ItemVersions } from '#itemwise/store/items';
import { Quizzes } from '#itemwise/store/quizzes';
import { startWorking } from '#itemwise/store/queue';
import { InstitutionSummaries, ItemReports } from '#itemwise/store/reports';
import { calibrateCourse } from '#itemwise/workflows/calibration/calibrate';
import { calibrationStatus, requestCalibration } from '#itemwise/workflows/calibration/request';
import { CalibrationRun } from '#itemwise/workflows/calibration/run';
import { useDatabase } from '../support/database.js';
import { simulateMarks, simulation } from '../support/simulate.js';
import { queueEmptied, reportsOf, runNight } from './queue.js';
import { sittingsOf, storeAttempts, storeSitting, wordingOf } from './seed.js';

useDatabase();

describe('calibration through the queue', () => {
  before(async () => {
    log.level = 'silent';
    workOnCalibration();
    await startWorking();
  });

  /** Three courses, each with five questions of its own and items 0 to 2 in common. */
  async function institution(institutionId) {
    const world = simulation(3);
    const common = world.addItems(3);
    const courses = ['a', 'b', 'c'].map((courseId) => ({ institutionId, courseId }));
    courses.forEach(() =>
      world.sit('quiz', world.addStudents(40), [...common, ...world.addItems(5)]),
    );
    const simulated = world.finish();
    const sittings = [...sittingsOf(simulated)];
    for (const [at, course] of courses.entries()) await storeSitting(course, sittings[at]);
    return { courses, sittings, responses: simulated.responses };
  }

  /** Retakes make an institution too large to fit whole each night, yet add nothing to the fit. */
  async function largeInstitution(institutionId) {
    const made = await institution(institutionId);
    const [sitting] = made.sittings;
    const rows = Array.from({ length: 160 }, () => sitting.rows).flat();
    await storeAttempts(made.courses[0], { ...sitting, rows }, { startedAt: new Date() });
    return made;
  }

  const quizzesOf = (courses) =>
    Promise.all(courses.map(async (course) => (await reportsOf(course)).quiz));
  const refitted = (earlier, later) => later.map(({ readAt }, at) => readAt > earlier[at].readAt);
  const newcomer = (sitting) => ({ ...sitting, rows: [{ ...sitting.rows[0], student: 999 }] });

  test('a small institution is fitted whole, and a second night changes no estimate', async () => {
    const { courses, sittings, responses } = await institution('small');
    await runNight('small');
    const first = await quizzesOf(courses);
    const direct = fitModelSync(responses, { seed: 9 });
    sittings.forEach(({ items }, at) => {
      for (const item of items) {
        const { median, low, high } = direct.items[item].b;
        assert.ok(Math.abs(first[at].items[wordingOf(item)].b.median - median) < (high - low) / 20);
      }
    });
    assert.deepEqual(first[0].items[wordingOf(0)].b, first[2].items[wordingOf(0)].b);
    assert.ok(await InstitutionSummaries.exists({ institutionId: 'small' }));

    await runNight('small');
    const itemsOf = (quizzes) => quizzes.map(({ items }) => items);
    assert.deepEqual(itemsOf(await quizzesOf(courses)), itemsOf(first));
  });

  test('a failing course keeps its last report, says so, and stops no other', async () => {
    const { courses } = await institution('failing');
    await runNight('failing');
    const earlier = await quizzesOf(courses);
    await ItemVersions.deleteMany(courses[0]);
    await runNight('failing');
    assert.deepEqual(refitted(earlier, await quizzesOf(courses)), [false, true, true]);
    const { state, message } = await calibrationStatus(courses[0]);
    assert.equal(state, 'failed');
    assert.match(message, /tried again tonight/);
  });

  test('a run that read earlier cannot replace the reports of a later one', async () => {
    const { courses } = await institution('racing');
    const slow = new CalibrationRun('racing');
    await runNight('racing');
    const newer = await quizzesOf(courses);
    await slow.calibrateApart('a');
    assert.deepEqual(await quizzesOf(courses), newer);
    assert.deepEqual(await calibrationStatus(courses[0]), { state: 'idle' });
  });

  test('a question found sound is reopened by a new kind of flag, and not by an old one', async () => {
    const institutionId = 'reviewed';
    const { courses, sittings } = await institution(institutionId);
    const [kept, reopened] = sittings[0].items.slice(-2).map(wordingOf);
    const rows = sittings[0].rows.flatMap(({ student, options }) =>
      [1000, 2000, 3000].map((offset) => ({
        student: offset + student,
        options: options.with(-1, 1).with(-2, 1),
      })),
    );
    await storeAttempts(courses[0], { ...sittings[0], rows });
    await runNight(institutionId);
    const flags = await ItemReports.distinct('flags', { institutionId, wordingId: kept });
    assert.ok(flags.length > 0);
    const review = { institutionId, status: 'sound', personId: 'admin' };
    await ItemReviews.create({ ...review, wordingId: kept, flags });
    await ItemReviews.create({ ...review, wordingId: reopened, flags: ['too-easy'] });
    await runNight(institutionId);
    assert.deepEqual(await ItemReviews.distinct('wordingId', { institutionId }), [kept]);
  });

  test('a course with nothing left to count loses its reports', async () => {
    const { courses } = await institution('emptied');
    await runNight('emptied');
    await Quizzes.deleteMany({ institutionId: 'emptied' });
    await runNight('emptied');
    assert.deepEqual(await reportsOf(courses[0]), {});
    assert.deepEqual(await calibrationStatus(courses[0]), { state: 'idle' });
  });

  test('a large institution refits changed courses nightly, and all of them weekly', async () => {
    const { courses, sittings } = await largeInstitution('large');
    const scope = { institutionId: 'large' };
    await runNight('large');
    const first = await quizzesOf(courses);
    assert.equal(await Anchors.countDocuments(scope), 3);

    await storeAttempts(courses[1], newcomer(sittings[1]));
    await runNight('large');
    const second = await quizzesOf(courses);
    assert.deepEqual(refitted(first, second), [false, true, false]);
    assert.equal(second[1].statistics.students, 41);
    const [moved, held] = [second[1], first[0]].map(({ items }) => items[wordingOf(0)].b.median);
    assert.ok(Math.abs(moved - held) < 1e-6);

    await Scales.updateOne(scope, { storedAt: new Date(Date.now() - 7 * 24 * 3600_000) });
    await runNight('large');
    assert.deepEqual(refitted(second, await quizzesOf(courses)), [true, true, true]);
  });

  test('between joint fits new answers move the anchors, and are counted once', async () => {
    const { courses, sittings } = await largeInstitution('moving');
    const anchorB = async () => (await reportsOf(courses[1])).quiz.items[wordingOf(0)].b;
    await runNight('moving');
    const first = await anchorB();

    const { rows } = sittings[1];
    const missing = rows.map(({ student, options }) => ({
      student: 1000 + student,
      options: options.with(0, 1),
    }));
    await storeAttempts(courses[1], { ...sittings[1], rows: missing }, { submittedAt: new Date() });
    const { readAt } = await Scales.findOne({ institutionId: 'moving' }).lean();
    await runNight('moving');
    const second = await anchorB();
    assert.ok(second.median > first.median + (first.high - first.low) / 4);

    // As if the night had crashed before its last write.
    await Scales.updateOne({ institutionId: 'moving' }, { readAt });
    await runNight('moving');
    await storeAttempts(courses[1], newcomer(sittings[1]));
    await runNight('moving');
    assert.ok(Math.abs((await anchorB()).median - second.median) < 1e-6);
  });

  test('part marks are fitted in a joint fit, kept in its anchors, and move them', async () => {
    const institutionId = 'marks';
    const { responses } = simulateMarks(2, { students: 120, items: 6 });
    const items = range(6);
    const rows = range(120).map((student) => ({
      student,
      options: items.map(() => 1),
      credits: [...responses.credit.subarray(6 * student, 6 * student + 6)],
    }));
    const sittings = [rows.slice(0, 60), rows.slice(60)].map((rows) => ({
      quiz: 'quiz',
      items,
      rows,
    }));
    const courses = ['a', 'b'].map((courseId) => ({ institutionId, courseId }));
    for (const [at, course] of courses.entries()) await storeSitting(course, sittings[at]);
    await runNight(institutionId);
    const stepsOf = async (course) => (await reportsOf(course)).quiz.items[wordingOf(5)].steps;
    const first = await stepsOf(courses[1]);
    fitModelSync(responses, { seed: 9 }).items[5].steps.forEach(
      ({ credit, median, low, high }, at) => {
        assert.equal(first[at].credit, credit);
        assert.ok(Math.abs(first[at].median - median) < (high - low) / 20);
      },
    );
    const stored = await parametersOf(institutionId, [{ wordingId: wordingOf(5) }]);
    assert.deepEqual(stored.get(wordingOf(5)).steps, first);

    // Retakes make it too large to fit whole. The newcomers get marks that nobody had before.
    const retakes = range(140).flatMap(() => sittings[0].rows);
    await storeAttempts(courses[0], { ...sittings[0], rows: retakes }, { startedAt: new Date() });
    await Scales.updateOne({ institutionId }, { attempts: 9000 });
    const low = sittings[1].rows.map((row) => ({
      ...row,
      student: 1000 + row.student,
      credits: row.credits.with(5, 0.2),
    }));
    await storeAttempts(courses[1], { ...sittings[1], rows: low }, { submittedAt: new Date() });
    await runNight(institutionId);
    const second = await stepsOf(courses[1]);
    assert.deepEqual(
      second.map(({ credit }) => credit),
      [0.25, 0.5, 0.75, 1],
    );
    assert.ok(second[2].median > first[2].median + 0.2);
    assert.deepEqual(await stepsOf(courses[0]), second);
    assert.equal((await reportsOf(courses[0])).quiz.statistics.leftOut.retakers, 60);
  });

  test('"Recalibrate now" fits one course of a large institution, once however often run', async () => {
    const { courses } = await largeInstitution('button');
    await requestCalibration(courses[1]);
    assert.notEqual((await calibrationStatus(courses[1])).state, 'idle');
    await queueEmptied();
    const [other, asked] = await quizzesOf(courses);
    assert.equal(other, undefined);
    assert.ok(asked.statistics.diagnostics.converged);

    await calibrateCourse(courses[1]);
    assert.deepEqual((await reportsOf(courses[1])).quiz.readAt, asked.readAt);
  });
});
