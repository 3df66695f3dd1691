import { bankFileRoutes } from './banks/routes.js';
import { questionReportRoutes } from './grades/question-reports.js';
import { regradeRoutes } from './grades/regrade.js';
import { sheetRoutes } from './grades/sheet.js';
import { studentRoutes } from './grades/student.js';
import { materialRoutes } from './materials/routes.js';
import { privacyRoutes } from './privacy/routes.js';
import { assemblyRoutes } from './quizzes/assembly.js';
import { bankRoutes } from './quizzes/bank.js';
import { editRoutes } from './quizzes/edit.js';
import { homeRoutes } from './quizzes/home.js';
import { imageRoutes } from './quizzes/images.js';
import { publishRoutes } from './quizzes/publish.js';
import { reviewRoutes } from './quizzes/review.js';
import { settingsRoutes } from './quizzes/settings.js';
import { writeRoutes } from './quizzes/write.js';
import { newsRoutes } from './reports/news.js';
import { operationRoutes } from './reports/operations.js';
import { reportRoutes } from './reports/routes.js';
import type { Route } from './route.js';
import { takeRoutes } from './take/routes.js';

/** Every page and action that needs a session. The busiest come first; `new` precedes any id. */
export const routes: Route[] = [
  takeRoutes,
  imageRoutes,
  homeRoutes,
  writeRoutes,
  editRoutes,
  reviewRoutes,
  settingsRoutes,
  bankRoutes,
  bankFileRoutes,
  assemblyRoutes,
  publishRoutes,
  sheetRoutes,
  regradeRoutes,
  studentRoutes,
  questionReportRoutes,
  materialRoutes,
  reportRoutes,
  newsRoutes,
  operationRoutes,
  privacyRoutes,
].flat();
