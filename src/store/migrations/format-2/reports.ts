// In format 1 a question's parameters stood only in the rows of the admin's table.
import { database } from '../../../plumbing/database.js';
import { scaleNamedAfter } from '../../item-parameters.js';
import type { InCourse } from '../../model.js';
import { SEARCHED_FIELDS } from '../../reports.js';
import { indexWords } from '../../search.js';
import { convertEach, batchByBatch, upsertAll, type Conversion } from '../conversion.js';

interface OldRow extends InCourse {
  wordingId: string;
  n: number;
  a: object;
  b: object;
}

const parameters: Conversion = () =>
  batchByBatch<OldRow>('itemReports', { a: { $ne: null } }, (rows) =>
    upsertAll(
      'itemParameters',
      rows.map(({ institutionId, courseId, wordingId, n, a, b }) => [
        { institutionId, courseId, wordingId },
        { scale: scaleNamedAfter(courseId), n, a, b },
      ]),
    ),
  );

const pooling = convertEach<{ poolingJson: string }>(
  'quizReports',
  { poolingJson: /"sightings":/ },
  (report) => {
    const { sightings, ...kept } = JSON.parse(report.poolingJson) as { sightings: unknown };
    return { ...report, poolingJson: JSON.stringify({ ...kept, difficulties: sightings }) };
  },
);

/** A verdict named no key, so it stands for those that the wording had been given by then. */
const judgedKeys = convertEach<{ institutionId: string; wordingId: string; at: Date }>(
  'itemReviews',
  { keys: { $exists: false } },
  async (review) => {
    const { institutionId, wordingId, at } = review;
    const courseIds = await database()
      .collection('itemReports')
      .distinct('courseId', { institutionId, wordingId });
    const versions = {
      institutionId,
      courseId: { $in: courseIds },
      wordingId,
      createdAt: { $lte: at },
    };
    return {
      ...review,
      keys: await database().collection('itemVersions').distinct('key', versions),
    };
  },
);

const searchWords = convertEach<Record<(typeof SEARCHED_FIELDS)[number], string>>(
  'itemReports',
  { words: { $exists: false } },
  (row) => ({ ...row, words: indexWords(SEARCHED_FIELDS.map((field) => row[field])) }),
);

export const reportConversions = [searchWords, parameters, pooling, judgedKeys];
