import type { Anchor, AnchorUpdate } from '../../psychometrics/anchors.js';
import { threadPool } from '../../psychometrics/sampler/threads.js';
import { Anchors, Scales, storeMovedAnchors } from '../../store/calibrations.js';
import { Courses } from '../../store/courses.js';
import { poolOnThread } from './pool-courses.js';
import { readCourse, type CourseAnswers } from './read-course.js';

const updateOnThread = threadPool<AnchorUpdate, Map<number, Anchor>>(
  new URL('../../psychometrics/anchors.js', import.meta.url),
);

/** Brings an institution's anchors up to date with the answers that came since they were read. */
export async function moveAnchors(institutionId: string): Promise<void> {
  const scale = await Scales.findOne({ institutionId }).lean();
  if (scale === null) return;
  const [since, readAt] = [scale.readAt, new Date()];
  const stored = await Anchors.find({ institutionId, readAt: { $lte: since } }).lean();
  const anchors = new Map(stored.map(({ identity, estimate }) => [identity, estimate]));
  const changed = { institutionId, responsesChangedAt: { $gte: since } };
  const [now, earlier]: [CourseAnswers[], CourseAnswers[]] = [[], []];
  for (const courseId of anchors.size > 0 ? await Courses.distinct('courseId', changed) : []) {
    const course = await readCourse({ institutionId, courseId }, scale.superscored, readAt);
    if (!course.identities.some((identity) => anchors.has(identity))) continue;
    now.push(course);
    earlier.push(await readCourse({ institutionId, courseId }, scale.superscored, since));
  }

  const { responses, numbers, places } = await poolOnThread([...now, ...earlier]);
  const answered = [...numbers].filter(([identity]) => anchors.has(identity));
  const moved = await updateOnThread({
    anchors: new Map(answered.map(([identity, at]) => [at, anchors.get(identity)!])),
    responses,
    firstEarlierStudent: places[now.length]?.firstStudent ?? 0,
  });
  await storeMovedAnchors(
    { institutionId, since, readAt },
    new Map(answered.map(([identity, at]) => [identity, moved.get(at)!])),
  );
}
