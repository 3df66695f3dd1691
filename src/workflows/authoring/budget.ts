import type { Journal, TokenUsage } from '../../authoring/request.js';
import { settings } from '../../plumbing/settings.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { ModelCalls, type WritingJob } from '../../store/writing-jobs.js';

export async function usageOfJob({ institutionId, id }: WritingJob): Promise<TokenUsage> {
  const [total] = await ModelCalls.aggregate<TokenUsage>([
    { $match: { institutionId, jobId: id } },
    {
      $group: {
        _id: null,
        input: { $sum: '$input' },
        cachedInput: { $sum: '$cachedInput' },
        output: { $sum: '$output' },
      },
    },
  ]);
  return total ?? { input: 0, cachedInput: 0, output: 0 };
}

export const totalOf = ({ input, output }: TokenUsage): number => input + output;

/** Each course's tokens in this calendar month, the largest first. */
export function spendByCourse(
  institutionId: string,
): Promise<{ courseId: string; tokens: number }[]> {
  const now = new Date();
  return ModelCalls.aggregate([
    {
      $match: {
        institutionId,
        at: { $gte: new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth())) },
      },
    },
    { $group: { _id: '$courseId', tokens: { $sum: { $add: ['$input', '$output'] } } } },
    { $set: { courseId: '$_id' } },
    { $sort: { tokens: -1 } },
  ]);
}

/** What the tighter of the course's and the institution's budgets leaves for this month. */
export async function tokensLeft({ institutionId, courseId }: InCourse): Promise<number> {
  const spend = await spendByCourse(institutionId);
  const course = spend.find((row) => row.courseId === courseId)?.tokens ?? 0;
  const institution = spend.reduce((total, { tokens }) => total + tokens, 0);
  const { COURSE_TOKEN_BUDGET, INSTITUTION_TOKEN_BUDGET } = settings();
  return Math.max(
    0,
    Math.min(COURSE_TOKEN_BUDGET - course, INSTITUTION_TOKEN_BUDGET - institution),
  );
}

/** Records each paid reply, which is both the spend and what a resumed job replays. */
export function journalOf(job: InCourse & { id: string }): Journal {
  const ofJob = { ...inCourse(job), jobId: job.id };
  return {
    get: async (key) => (await ModelCalls.findOne({ ...ofJob, key }).lean())?.reply ?? null,
    put: async (key, reply, usage) => {
      await ModelCalls.create({ ...ofJob, key, reply, ...usage, at: new Date() });
    },
  };
}

export async function forgetReplies({
  institutionId,
  id,
}: InCourse & { id: string }): Promise<void> {
  await ModelCalls.updateMany({ institutionId, jobId: id }, { $set: { reply: null } });
}
