import { defineModel, embedded, optionalDate, optionalText, text } from './model.js';

export interface Institution {
  id: string;
  name: string;
  /** People whom the operator has let read reports across all of its courses. */
  reportViewers: string[];
  /** Its own pre-test; null means the built-in one. */
  pretest: { courseId: string; quizId: string } | null;
  /** Every question that was ever a pre-test's. None may be reused, even once its quiz is gone. */
  pretestItemIds: string[];
  /** The scheduled time of the last nightly run that was started. */
  lastNightAt: Date | null;
  /** The job that claimed that run, and alone may repeat it. */
  lastNightRunId: string | null;
}

export const Institutions = defineModel<Institution>(
  'institutions',
  {
    id: text,
    name: text,
    reportViewers: { type: embedded, default: [] },
    pretest: { type: embedded, default: null },
    pretestItemIds: [String],
    lastNightAt: optionalDate,
    lastNightRunId: optionalText,
  },
  [[{ id: 1 }, { unique: true }], [{ lastNightAt: 1 }], [{ name: 1 }]],
);

export const isReportViewer = async (id: string, personId: string): Promise<boolean> =>
  (await Institutions.exists({ id, reportViewers: personId })) !== null;
