import { assemblyRoutes } from './assembly/routes.js';
import { writeRoutes } from './authoring/routes.js';
import { bankRoutes } from './bank/routes.js';
import { guardForms } from './forms/guard.js';
import { questionReportRoutes } from './grades/question-reports.js';
import { regradeRoutes } from './grades/regrade.js';
import { sheetRoutes } from './grades/sheet.js';
import { studentRoutes } from './grades/student.js';
import { bankFileRoutes } from './import-export/routes.js';
import { markingRoutes } from './marking/routes.js';
import { materialRoutes } from './materials/routes.js';
import { objectiveRoutes } from './objectives/routes.js';
import { tagRoutes } from './objectives/tag.js';
import { operationRoutes } from './operations/routes.js';
import { outcomesRoutes } from './outcomes/routes.js';
import { readingRoutes } from './past-results/routes.js';
import { practiceSetupRoutes } from './practice/setup.js';
import { practisingRoutes } from './practice/student.js';
import { answerKeyRoutes } from './printing/answer-key.js';
import { privacyRoutes } from './privacy/routes.js';
import { publishRoutes } from './publishing/routes.js';
import { editRoutes } from './questions/edit.js';
import { arrangeRoutes } from './quizzes/arrange.js';
import { homeRoutes } from './quizzes/home.js';
import { reviewRoutes } from './quizzes/review.js';
import { settingsRoutes } from './quizzes/settings.js';
import { newsRoutes } from './reports/news.js';
import { reportRoutes } from './reports/routes.js';
import type { Route } from './route.js';
import { takeRoutes } from './taking/routes.js';

/** Every page and action that needs a session. The busiest come first; `new` precedes any id. */
const declared: Route[] = [
  practisingRoutes,
  takeRoutes,
  homeRoutes,
  writeRoutes,
  editRoutes,
  reviewRoutes,
  arrangeRoutes,
  settingsRoutes,
  objectiveRoutes,
  tagRoutes,
  bankRoutes,
  bankFileRoutes,
  assemblyRoutes,
  publishRoutes,
  practiceSetupRoutes,
  answerKeyRoutes,
  sheetRoutes,
  regradeRoutes,
  markingRoutes,
  studentRoutes,
  questionReportRoutes,
  materialRoutes,
  reportRoutes,
  outcomesRoutes,
  newsRoutes,
  operationRoutes,
  privacyRoutes,
].flat();

// The records of attempts and practice make their forms safe to repeat, with one write an answer.
// A sheet's confirm step names students, so its reply must not be kept.
export const routes = guardForms(declared, [...practisingRoutes, ...takeRoutes, ...readingRoutes]);
