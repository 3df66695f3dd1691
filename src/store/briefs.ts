import type { WritingBrief } from '../domain/brief.js';
import { inCourse, type InCourse } from './model.js';
import { WritingJobs } from './writing-jobs.js';

/** What was first asked of a writer for each of a course's quizzes, by quiz id. */
export async function firstBriefs(scope: InCourse): Promise<Map<string, WritingBrief>> {
  const jobs = await WritingJobs.aggregate<{ _id: string; brief: WritingBrief }>([
    { $match: { ...inCourse(scope), 'task.kind': 'add' } },
    { $project: { quizId: 1, createdAt: 1, brief: '$task.brief' } },
    { $sort: { createdAt: 1 } },
    { $group: { _id: '$quizId', brief: { $first: '$brief' } } },
  ]);
  return new Map(jobs.map(({ _id, brief }) => [_id, brief]));
}
