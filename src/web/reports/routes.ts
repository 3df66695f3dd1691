import type { Route } from '../route.js';
import { adminRoutes } from './admin.js';
import { quizReportRoutes } from './quiz.js';

export const reportRoutes: Route[] = [...quizReportRoutes, ...adminRoutes];
