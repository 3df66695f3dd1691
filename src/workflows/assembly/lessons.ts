import { asQuestion, type Question } from '../../domain/item.js';
import { ItemVersions } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { Quizzes } from '../../store/quizzes.js';
import { ItemReports } from '../../store/reports.js';
import { withCorrectedKeys } from '../authoring/bank.js';

const EXAMPLES = 5;
/** With fewer answers, an item's discrimination mostly restates that of the others. */
const FEWEST_ANSWERS = 20;
const POOR = ['negative-discrimination', 'low-discrimination'];

/** The course's most discriminating questions and its worst, as examples for its writer. */
export async function lessonsFrom(
  scope: InCourse,
): Promise<{ best: Question[]; worst: Question[] }> {
  const course = inCourse(scope);
  const pretests = await Quizzes.distinct('id', { ...course, isPretest: true });
  const rows = await ItemReports.find({
    ...course,
    quizId: { $nin: pretests },
    n: { $gte: FEWEST_ANSWERS },
    a: { $ne: null },
  })
    .sort('-a.low id')
    .lean();
  const questionsOf = async (chosen: typeof rows): Promise<Question[]> => {
    const wordingIds = [...new Set(chosen.map(({ wordingId }) => wordingId))].slice(0, EXAMPLES);
    const versions = await ItemVersions.find({ ...course, wordingId: { $in: wordingIds } })
      .sort('-version')
      .lean();
    const latest = wordingIds.flatMap(
      (id) => versions.find(({ wordingId }) => wordingId === id) ?? [],
    );
    return (await withCorrectedKeys(course.institutionId, latest)).map(asQuestion);
  };
  return {
    best: await questionsOf(
      rows.filter(({ flags }) => flags.every((flag) => flag === 'unused-distractor')),
    ),
    worst: await questionsOf(
      rows.filter(({ flags }) => flags.some((flag) => POOR.includes(flag))).reverse(),
    ),
  };
}
