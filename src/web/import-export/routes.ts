import { exportRoutes } from './export.js';
import { importRoutes } from './import.js';
import { paperRoutes } from '../printing/paper.js';

export const bankFileRoutes = [...importRoutes, ...exportRoutes, ...paperRoutes];
