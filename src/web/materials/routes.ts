import type { Route } from '../route.js';

export const materialRoutes: Route[] = [];
