import { choicesAmong, type ChoiceQuestion } from '../../domain/choice-question.js';
import { showsImages } from '../../domain/images.js';
import { versionsIn, type StoredItemVersion } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { Quizzes } from '../../store/quizzes.js';
import { ItemReports } from '../../store/reports.js';
import { reuseRules } from '../bank/reuse-rules.js';

const EXAMPLES = 5;
/** With fewer answers, an item's discrimination mostly restates that of the others. */
const FEWEST_ANSWERS = 20;
const POOR = ['negative-discrimination', 'low-discrimination'];

/** The course's most discriminating questions and its worst, as examples for its writer. */
export async function writingExamples(
  scope: InCourse,
): Promise<{ best: ChoiceQuestion[]; worst: ChoiceQuestion[] }> {
  const course = inCourse(scope);
  const pretests = await Quizzes.distinct('id', { ...course, isPretest: true });
  const { usable } = await reuseRules(course.institutionId, [course.courseId]);
  const rows = await ItemReports.find({
    ...course,
    quizId: { $nin: pretests },
    n: { $gte: FEWEST_ANSWERS },
    a: { $ne: null },
  })
    .sort('-a.low id')
    .lean();
  const itemsOf = async (chosen: typeof rows): Promise<StoredItemVersion[]> => {
    const wordingIds = [...new Set(chosen.map(({ wordingId }) => wordingId))];
    const versions = await versionsIn(course, wordingIds);
    return wordingIds.flatMap((id) => versions.findLast(({ wordingId }) => wordingId === id) ?? []);
  };
  const sound = await itemsOf(
    rows.filter(({ flags }) => flags.every((flag) => flag === 'unused-distractor')),
  );
  const poor = await itemsOf(
    rows.filter(({ flags }) => flags.some((flag) => POOR.includes(flag))).reverse(),
  );
  return {
    // A writer cannot draw, so a question on an image is no example to follow.
    best: choicesAmong(usable(sound))
      .filter((question) => !showsImages(question))
      .slice(0, EXAMPLES),
    worst: choicesAmong(poor).slice(0, EXAMPLES),
  };
}
