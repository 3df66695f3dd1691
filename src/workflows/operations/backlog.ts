import { CourseCalibrations } from '../../store/calibrations.js';
import { Grades } from '../../store/grades.js';
import { Institutions } from '../../store/institutions.js';
import { ACROSS_INSTITUTIONS } from '../../store/model.js';
import { jobBacklog, type JobBacklog } from '../../store/queue-backlog.js';
import { countToRescore } from '../../store/unqueued-attempts.js';

/** The background work of the whole installation, in counts and times alone. */
export interface Backlog {
  jobs: JobBacklog[];
  gradesOwed: number;
  /** Of those owed, the ones whose last try failed. */
  gradesFailing: number;
  gradesRefused: number;
  calibrationsFailed: number;
  /** The last nightly run of the institution that has gone longest without one. */
  lastNightAt: Date | null;
}

export async function readBacklog(now: Date): Promise<Backlog> {
  const institutions = await Institutions.find({}, 'id lastNightAt').sort('lastNightAt').lean();
  // Naming them all lets the counts use the indexes, which start with the institution.
  const all = { institutionId: { $in: institutions.map(({ id }) => id) } };
  const grades = (filter: object): Promise<number> =>
    Grades.countDocuments({ ...all, ...filter }, ACROSS_INSTITUTIONS);
  const [jobs, unqueued, sending, gradesFailing, gradesRefused, calibrationsFailed] =
    await Promise.all([
      jobBacklog(now),
      countToRescore(),
      grades({ state: 'sending' }),
      grades({ state: 'sending', failures: { $gt: 0 } }),
      grades({ state: 'refused' }),
      CourseCalibrations.countDocuments({ ...all, state: 'failed' }, ACROSS_INSTITUTIONS),
    ]);
  return {
    jobs,
    gradesOwed: unqueued + sending,
    gradesFailing,
    gradesRefused,
    calibrationsFailed,
    lastNightAt: institutions.find(({ lastNightAt }) => lastNightAt)?.lastNightAt ?? null,
  };
}
