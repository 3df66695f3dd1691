import { pastResultRoutes } from '../past-results/routes.js';
import type { Route } from '../route.js';
import { adminRoutes } from './admin.js';
import { quizReportRoutes } from './quiz.js';

export const reportRoutes: Route[] = [...quizReportRoutes, ...pastResultRoutes, ...adminRoutes];
