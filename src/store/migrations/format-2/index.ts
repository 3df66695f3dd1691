import type { Conversion } from '../conversion.js';
import { attemptConversions } from './attempts.js';
import { bankImportConversions } from './bank-imports.js';
import { formConversions } from './forms.js';
import { gradeConversions } from './grades.js';
import { historyConversions } from './history.js';
import { itemConversions } from './items.js';
import { materialConversions } from './materials.js';
import { memberConversions } from './members.js';
import { quizConversions } from './quizzes.js';
import { reportConversions } from './reports.js';
import { writingConversions } from './writing.js';

/** From format 1 to 2, in order. The quizzes read the converted items. */
export const toFormat2: Conversion[] = [
  ...itemConversions,
  ...bankImportConversions,
  ...quizConversions,
  ...formConversions,
  ...attemptConversions,
  ...gradeConversions,
  ...historyConversions,
  ...materialConversions,
  ...memberConversions,
  ...reportConversions,
  ...writingConversions,
];
