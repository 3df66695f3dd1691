import type { Route } from '../route.js';

export const reportRoutes: Route[] = [];
