import { isDatabaseOutage } from '../../plumbing/database.js';
import { log } from '../../plumbing/log.js';
import { settings } from '../../plumbing/settings.js';
import { threadPool } from '../../psychometrics/sampler/threads.js';
import { countSubmitted } from '../../store/attempts.js';
import { Anchors, claimCourse, markCourses, Scales, storeScale } from '../../store/calibrations.js';
import { storeReports } from '../reports/store-reports.js';
import type { FitRequest, FittedCourses, FittedScale } from './fit-courses.js';
import { readCourse, type CourseAnswers } from './read-course.js';

const FAILED =
  'The last calibration failed, so any report here is from the one before. It is tried again tonight; if it keeps failing, ask your administrator to look at the log.';

const fitOnThread = threadPool<FitRequest, FittedCourses>(
  new URL('./fit-courses.js', import.meta.url),
);

/** One reading of some courses' answers. A course that fails is marked so, and stops no other. */
export class CalibrationRun {
  readonly superscored = settings().CALIBRATION_ATTEMPTS === 'superscore';
  private readonly readAt = new Date();

  constructor(private readonly institutionId: string) {}

  async read(courseIds: string[]): Promise<CourseAnswers[]> {
    const { institutionId, superscored } = this;
    const courses: CourseAnswers[] = [];
    for (const courseId of courseIds) {
      await this.forCourses([courseId], async () => {
        courses.push(await readCourse({ institutionId, courseId }, superscored));
      });
    }
    return courses;
  }

  /** Fits every course of the institution at once, and stores its scale and all the reports. */
  async calibrateTogether(courseIds: string[]): Promise<void> {
    await this.mark(courseIds, 'running');
    const courses = await this.read(courseIds);
    const joint = await fitOnThread({ courses, settled: null }).catch((err: unknown) => {
      log.error({ err, institutionId: this.institutionId }, 'A joint fit failed');
    });
    if (joint?.settled) {
      await this.store(courses, joint);
      return this.settle(joint.settled);
    }
    // One course can keep the whole from converging, and must not cost the others their estimates.
    for (const course of courses) await this.fitApart(course);
  }

  /** Fits one course given the institution's scale, or by itself until there is one. */
  async calibrateApart(courseId: string): Promise<void> {
    await this.mark([courseId], 'running');
    for (const course of await this.read([courseId])) await this.fitApart(course);
  }

  private fitApart(course: CourseAnswers): Promise<void> {
    return this.forCourses([course.courseId], async () => {
      const courses = [course];
      await this.store(
        courses,
        await fitOnThread({ courses, settled: await this.settledFor(course) }),
      );
    });
  }

  async settle({ hyper, anchors }: FittedScale): Promise<void> {
    const { institutionId, superscored, readAt } = this;
    const attempts = await countSubmitted({ institutionId });
    await storeScale({ institutionId, hyper, attempts, superscored, readAt }, anchors);
  }

  private async settledFor({ identities }: CourseAnswers): Promise<FittedScale | null> {
    const { institutionId, superscored } = this;
    const scale = await Scales.findOne({ institutionId, superscored }).lean();
    if (scale === null) return null;
    const anchors = await Anchors.find({ institutionId, identity: { $in: identities } }).lean();
    return {
      hyper: scale.hyper,
      anchors: new Map(anchors.map((one) => [one.identity, one.estimate])),
    };
  }

  private async store(courses: CourseAnswers[], { analyses }: FittedCourses): Promise<void> {
    const { institutionId, superscored, readAt } = this;

    for (const [at, { courseId }] of courses.entries()) {
      await this.forCourses([courseId], async () => {
        const [course, analysed] = [{ institutionId, courseId }, analyses[at]!];
        if (analysed instanceof Error) throw analysed;
        if (!(await claimCourse(course, readAt))) return;
        await storeReports(course, analysed, { superscored, readAt });
        await this.mark([courseId], 'idle');
      });
    }
  }

  private async forCourses(courseIds: string[], work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (err) {
      // The queue repeats the job.
      if (isDatabaseOutage(err)) throw err;
      log.error({ err, institutionId: this.institutionId, courseIds }, 'A calibration failed');
      await this.mark(courseIds, 'failed', FAILED);
    }
  }

  private mark(
    courseIds: string[],
    state: 'running' | 'idle' | 'failed',
    message?: string,
  ): Promise<void> {
    const { institutionId, readAt } = this;
    return markCourses({ institutionId, courseIds, readAt }, state, message);
  }
}
