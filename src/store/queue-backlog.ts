import { database } from '../plumbing/database.js';

export interface JobBacklog {
  name: string;
  /** Due, and taken by no worker. */
  waiting: number;
  running: number;
  /** Out of tries, within the last day. */
  failed: number;
  waitingSince: Date | null;
}

/** The queue of every institution together, by kind of job. */
export function jobBacklog(now: Date): Promise<JobBacklog[]> {
  const yesterday = new Date(now.getTime() - 24 * 3600_000);
  const free = { $not: '$lockedAt' };
  const waiting = { $and: [free, '$nextRunAt', { $lte: ['$nextRunAt', now] }] };
  const failed = { $and: [free, { $not: '$nextRunAt' }, { $gt: ['$failedAt', yesterday] }] };
  const count = (condition: unknown): object => ({ $sum: { $cond: [condition, 1, 0] } });
  return database()
    .collection('jobs')
    .aggregate<JobBacklog>([
      {
        $group: {
          _id: '$name',
          waiting: count(waiting),
          running: count('$lockedAt'),
          failed: count(failed),
          waitingSince: { $min: { $cond: [waiting, '$nextRunAt', null] } },
        },
      },
      { $set: { name: '$_id' } },
    ])
    .toArray();
}
