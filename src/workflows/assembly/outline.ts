// A whole bank in outline, for choosing among its questions. Only those chosen are then read whole.
import type { Tags, VersionRef } from '../../domain/item.js';
import { itemOutlines, type ItemOutline } from '../../store/item-outlines.js';
import { parametersOf, type ItemParameters } from '../../store/item-parameters.js';
import { loadVersions, type StoredItemVersion } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { Rejections } from '../../store/rejections.js';
import { approvedWordings } from '../bank/approved.js';
import { reuseRules } from '../bank/reuse-rules.js';
import { ratedTags } from './ratings.js';

/** Its tags and parameters are as `approvedQuestions` gives them. */
export interface Outline extends ItemOutline {
  parameters: ItemParameters | null;
  /** Approved and not retired. */
  isUsable: boolean;
  isRegraded: boolean;
}

export interface BankOutline {
  /** Those that are in the course, approved or not. */
  outlines: Outline[];
  /** Each with the key that any regrade gave it. */
  readWhole: (refs: VersionRef[]) => Promise<StoredItemVersion[]>;
}

export async function bankOutline(
  scope: InCourse,
  only?: Partial<Pick<Tags, 'use' | 'objectiveId'>>,
): Promise<BankOutline> {
  const course = inCourse(scope);
  const [all, approved, { isUsable, corrected, regrades }, objectives, rejected] =
    await Promise.all([
      itemOutlines(course, only),
      approvedWordings(course),
      reuseRules(course.institutionId, [course.courseId]),
      objectivesOf(course),
      Rejections.distinct('itemId', course).then((ids) => new Set(ids)),
    ]);
  const held = all.filter(({ itemId }) => !rejected.has(itemId));
  const [tagsOf, parameters] = await Promise.all([
    ratedTags(course),
    parametersOf(course.institutionId, held),
  ]);
  const confirmed = new Set<string | null>(objectives.map(({ id }) => id));
  const regraded = new Set(regrades.flatMap(({ wordingIds }) => wordingIds));
  const outlines = held.map((item): Outline => {
    const tags = tagsOf(item);
    // Named one by one: spreading thousands of records costs more than reading them.
    const { courseId, itemId, version, wordingId, kind, path } = item;
    return {
      courseId,
      itemId,
      version,
      wordingId,
      kind,
      path,
      tags: confirmed.has(tags.objectiveId) ? tags : { ...tags, objectiveId: null },
      parameters: parameters.get(wordingId) ?? null,
      isUsable: approved.has(wordingId) && isUsable(item),
      isRegraded: regraded.has(wordingId),
    };
  });
  return { outlines, readWhole: async (refs) => (await loadVersions(course, refs)).map(corrected) };
}
