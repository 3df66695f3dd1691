// A job has the configured model solve, without their keys, the questions that it has not yet seen.
import pLimit from 'p-limit';
import { z } from 'zod';
import type { excerptsFor } from '../../authoring/excerpts.js';
import { AllowanceSpent } from '../../authoring/model/allowance.js';
import { notChecked, SECOND_OPINION } from '../../authoring/second-opinion.js';
import { solveBlind, whyUnsolvable } from '../../authoring/solve-blind.js';
import type { CheckResult, Item } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { corrected } from '../../domain/scoring.js';
import { newId } from '../../plumbing/ids.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { settings } from '../../plumbing/settings.js';
import { storeChecks, withDetails } from '../../store/item-details.js';
import { latestVersions, loadItems } from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { enqueue } from '../../store/queue.js';
import { Quizzes } from '../../store/quizzes.js';
import { forgetReplies, journalOf, tokensLeft } from '../authoring/budget.js';

export const checkingJob = {
  name: 'check keys',
  data: z.object({
    institutionId: z.string(),
    courseId: z.string(),
    id: z.string(),
    /** A quiz's questions as they stand by then, or items of the bank. */
    of: z.union([z.object({ quizId: z.string() }), z.object({ itemIds: z.array(z.string()) })]),
  }),
};
type CheckingJob = z.infer<typeof checkingJob.data>;

/** So that one large import cannot take the tokens that the month's quizzes need. */
const KEPT_FOR_WRITING = 0.25;

/** A large import goes to the back of the queue after this many, so that others get a turn. */
const MOST_IN_A_TURN = 200;

const findExcerpts = isolated<typeof excerptsFor>(
  new URL('../../authoring/excerpts.js', import.meta.url),
  'excerptsFor',
);

const awaitsModel = (item: Item): boolean =>
  whyUnsolvable(item) === null &&
  !item.checks.some(
    ({ check, passed, bySearch }) => check === SECOND_OPINION && passed !== null && !bySearch,
  );

/** For when these items have joined a quiz or the bank. Any that an earlier job left are tried again too. */
export async function queueModelChecks(
  scope: InCourse,
  items: Item[],
  quizId?: string,
): Promise<void> {
  if (modelSettings() === null) return;
  const itemIds = items.filter(awaitsModel).map(({ itemId }) => itemId);
  if (itemIds.length === 0) return;
  await enqueue(checkingJob, {
    ...inCourse(scope),
    id: newId(),
    of: quizId ? { quizId } : { itemIds },
  });
}

async function itemsOf({ of, ...job }: CheckingJob): Promise<Item[]> {
  if ('itemIds' in of)
    return withDetails(await latestVersions(job, of.itemIds.slice(0, MOST_IN_A_TURN)));
  const quiz = await Quizzes.findOne({ ...inCourse(job), id: of.quizId }).lean();
  if (quiz === null) return [];
  return (await loadItems(quiz, quiz.entries)).map((item) => corrected(item, quiz.regrades));
}

/** What the search said goes, unless it is a doubt that the model could not settle. */
function withOpinion(checks: CheckResult[], opinion: CheckResult): CheckResult[] {
  const stays = ({ check, passed }: CheckResult): boolean =>
    check !== SECOND_OPINION || (passed === false && opinion.passed === null);
  return [...checks.filter(stays), opinion];
}

function whyStopped(error: unknown): CheckResult {
  if (error instanceof AllowanceSpent)
    return notChecked("the rest of this month's model tokens are kept for writing.");
  if (error instanceof Problem) return notChecked(error.message);
  throw error;
}

async function takeTurn(job: CheckingJob): Promise<void> {
  const configured = modelSettings();
  const items = (await itemsOf(job)).filter(awaitsModel);
  if (configured === null || items.length === 0) return;
  const spare = async (): Promise<number> =>
    Math.max(0, (await tokensLeft(job)) - KEPT_FOR_WRITING * settings().COURSE_TOKEN_BUDGET);
  const { Model } = await import('../../authoring/model/model.js');
  const model = new Model(configured, {
    journal: journalOf(job),
    tokenAllowance: await spare(),
    isBudgetSpent: async () => (await spare()) === 0,
  });
  const excerpts = await findExcerpts(await storedDocuments(job), items, configured.contextTokens);
  await pLimit(configured.concurrency).map(items, async (item, at) => {
    const opinion = await solveBlind(model, item, excerpts[at]!, at).then(
      ({ verdict }) => verdict,
      whyStopped,
    );
    await storeChecks(job, [{ ...item, checks: withOpinion(item.checks, opinion) }]);
  });
  await forgetReplies(job);
}

export async function checkWithModel(job: CheckingJob): Promise<void> {
  await takeTurn(job);
  const itemIds = 'itemIds' in job.of ? job.of.itemIds.slice(MOST_IN_A_TURN) : [];
  if (itemIds.length > 0) await enqueue(checkingJob, { ...job, id: newId(), of: { itemIds } });
}
