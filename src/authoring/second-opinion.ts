// What is said of a question's key by someone who was not shown it.
import type { CheckResult } from '../domain/item.js';
import type { CourseDocument } from '../domain/passage.js';
import { documentPurpose } from '../materials/purpose.js';

export const SECOND_OPINION = 'second-opinion';

export const notChecked = (reason: string): CheckResult => ({
  check: SECOND_OPINION,
  passed: null,
  message: `Key not checked: ${reason}`,
});

export const OTHER_KIND = notChecked('a search can answer only a single choice.');

/** An exam would offer its wrong options as evidence, and a key would give the answer away. */
export const withoutSetWork = (documents: CourseDocument[]): CourseDocument[] =>
  documents.filter((one) => !['assessment', 'answer-key'].includes(documentPurpose(one)));
