import { Router } from 'express';
import type { Flavour } from '../flavour.js';
import { issuerOf, lineItemUrl, PATHS } from './addresses.js';
import { requireUserAgent, throttle } from './api.js';
import { launchRoutes, loginForm } from './launch.js';
import { oauthRoutes } from './oauth.js';
import { registrationRoutes } from './registration.js';
import { restRoutes } from './rest.js';
import { serviceRoutes } from './services.js';

export const canvas: Flavour = {
  paths: PATHS,
  servicePaths:
    /^\/(api\/(v1|lti\/(courses|security|registrations))|files|storage|login\/oauth2\/token)/,
  issuer: issuerOf,
  lineItemUrl,
  loginForm,
  routes: (site) =>
    Router()
      .use(['/api', '/files', PATHS.token], requireUserAgent, throttle(site))
      .use('/api/lti/courses/:courseId', serviceRoutes(site))
      .use(launchRoutes(site), oauthRoutes(site), registrationRoutes(site), restRoutes(site)),
};
