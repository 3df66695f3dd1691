import { createPublicKey } from 'node:crypto';
import express, { Router } from 'express';
import { PATHS } from '../../lms/tool.js';
import { publishedKeys } from '../../store/signing-keys.js';
import { finishLaunch, startLogin } from './launch.js';
import { setupRouter } from '../install/pages.js';

/** Everything that an LMS or its administrator reaches without a session. */
export async function ltiRouter(): Promise<Router> {
  // Makes the first key, and stops start-up if ITEMWISE_SECRET cannot open the stored ones.
  await publishedKeys();
  const router = Router();
  // Canvas's token can list a thousand earlier copies of a course.
  router.use(['/lti', '/setup'], express.urlencoded({ limit: '200kb' }));
  router.route(`${PATHS.login}{/:institutionId}`).get(startLogin).post(startLogin);
  router.route(PATHS.launch).get(finishLaunch).post(finishLaunch);
  router.get(PATHS.keys, async (_request, response) => {
    const keys = (await publishedKeys()).map(({ kid, privateKey }) => ({
      ...createPublicKey(privateKey).export({ format: 'jwk' }),
      ...{ kid, alg: 'RS256', use: 'sig' },
    }));
    response.json({ keys });
  });
  return router.use(setupRouter);
}
