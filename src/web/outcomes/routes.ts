import { adminOutcomesRoutes } from './admin.js';
import { outcomesReportRoutes } from './report.js';
import { studentRoute } from './student.js';
import { studentsRoute } from './students.js';

export const outcomesRoutes = [
  studentsRoute,
  studentRoute,
  ...outcomesReportRoutes,
  ...adminOutcomesRoutes,
];
