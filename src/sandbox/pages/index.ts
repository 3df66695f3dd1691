import express, { Router } from 'express';
import type { Site } from '../site.js';
import { activityRoutes } from './activity.js';
import { adminRoutes } from './admin.js';
import { courseRoutes } from './course.js';
import { frameRoutes } from './frames.js';
import { gradebookRoutes } from './gradebook.js';
import { pickerRoutes } from './picker.js';
import { renderLoginPage, sameOriginOnly, VIEWS } from './render.js';
import { chrome, PERSON } from './viewer.js';

const PAGES = [
  courseRoutes,
  activityRoutes,
  pickerRoutes,
  gradebookRoutes,
  adminRoutes,
  frameRoutes,
];

/** The pages that people see. */
export const pageRoutes = (site: Site): Router =>
  Router()
    .use('/assets', express.static(`${VIEWS}assets`))
    .get('/login', (_, response) => renderLoginPage(response))
    .use(PERSON, sameOriginOnly, chrome(site))
    .use(PAGES.map((routes) => routes(site)));
