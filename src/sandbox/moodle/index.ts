import { Router } from 'express';
import type { Flavour } from '../flavour.js';
import { lineItemUrl, PATHS, SERVICES_PATH } from './addresses.js';
import { launchRoutes, loginForm } from './launch.js';
import { registrationRoutes } from './registration.js';
import { serviceRoutes } from './services.js';
import { webServiceRoutes } from './web-service.js';

export const moodle: Flavour = {
  paths: PATHS,
  servicePaths: /^\/(webservice|mod\/lti\/(services|token|certs|openid))/,
  issuer: (site) => site.url,
  lineItemUrl,
  loginForm,
  routes: (site) =>
    Router()
      .use(SERVICES_PATH, serviceRoutes(site))
      .use(launchRoutes(site), registrationRoutes(site), webServiceRoutes(site)),
};
