import type { Journal, TokenUsage } from '../../authoring/request.js';
import { settings } from '../../plumbing/settings.js';
import { inCourse, type InCourse, type Owned } from '../../store/model.js';
import { ModelCalls, type WritingJob } from '../../store/writing-jobs.js';

async function usageOf(filter: Owned & Record<string, unknown>): Promise<TokenUsage> {
  const [total] = await ModelCalls.aggregate<TokenUsage>([
    { $match: filter },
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

export function usageOfJob({ institutionId, id }: WritingJob): Promise<TokenUsage> {
  return usageOf({ institutionId, jobId: id });
}

/** What the tighter of the course's and the institution's budgets leaves for this calendar month. */
export async function tokensLeft({ institutionId, courseId }: InCourse): Promise<number> {
  const now = new Date();
  const at = { $gte: new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth())) };
  const [course, institution] = await Promise.all([
    usageOf({ institutionId, at, courseId }),
    usageOf({ institutionId, at }),
  ]);
  const { COURSE_TOKEN_BUDGET, INSTITUTION_TOKEN_BUDGET } = settings();
  return Math.max(
    0,
    Math.min(
      COURSE_TOKEN_BUDGET - totalOf(course),
      INSTITUTION_TOKEN_BUDGET - totalOf(institution),
    ),
  );
}

/** Records each paid reply, which is both the spend and what a resumed job replays. */
export function journalOf(job: WritingJob): Journal {
  const ofJob = { ...inCourse(job), jobId: job.id };
  return {
    get: async (key) => (await ModelCalls.findOne({ ...ofJob, key }).lean())?.reply ?? null,
    put: async (key, reply, usage) => {
      await ModelCalls.create({ ...ofJob, key, reply, ...usage, at: new Date() });
    },
  };
}

export async function forgetReplies({ institutionId, id }: WritingJob): Promise<void> {
  await ModelCalls.updateMany({ institutionId, jobId: id }, { $set: { reply: null } });
}
