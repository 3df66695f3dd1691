// In format 1 a question's parameters stood only in the rows of the admin's table.
import { scaleNamedAfter } from '../../item-parameters.js';
import type { InCourse } from '../../model.js';
import { convertEach, inBatches, upsertAll, type Conversion } from '../conversion.js';

interface OldRow extends InCourse {
  wordingId: string;
  n: number;
  a: object;
  b: object;
}

const parameters: Conversion = () =>
  inBatches<OldRow>('itemReports', { a: { $ne: null } }, (rows) =>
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

export const reportConversions = [parameters, pooling];
