import { materialRoutes } from './materials/routes.js';
import { reportRoutes } from './reports/routes.js';
import type { Route } from './route.js';

/** Every page and action that needs a session. */
export const routes: Route[] = [...materialRoutes, ...reportRoutes];
