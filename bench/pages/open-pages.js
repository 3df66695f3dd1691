// The pages that need no session, and so are not in the route list.
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { settings } from '#itemwise/plumbing/settings';
import { storeImages } from '#itemwise/store/images';
import { createApp } from '#itemwise/web/app';
import { imageAddress } from '#itemwise/web/image-address';
import { invite } from '#itemwise/workflows/install/invitations';

/** Steps of an exchange with the LMS, which cannot be opened twice. `delivery` measures a launch. */
const EXCHANGES = /^\/(lti\/(login|launch|register)|canvas\/consent)\b/;
const IMAGE_BYTES = 2_000_000;

const getPaths = ({ stack = [] }) =>
  stack.flatMap(({ route, handle }) => (route?.methods.get ? route.path : getPaths(handle)));

/** Fails for a route that the app has and this file does not know. */
export async function openPages(scope, base) {
  const setup = `/setup/${await invite({ id: scope.institutionId, name: 'College' })}`;
  const bytes = randomBytes(IMAGE_BYTES);
  const name = `${createHash('sha256').update(bytes).digest('hex')}.png`;
  await storeImages(scope, [[name, bytes]]);
  const examples = {
    '/images/:token': imageAddress(base, name),
    '/setup/:token': setup,
    '/setup/:token/tests': `${setup}/tests`,
  };
  const paths = getPaths((await createApp()).router).filter((path) => !EXCHANGES.test(path));
  for (const path of Object.keys(examples)) assert.ok(paths.includes(path), `${path} is gone.`);
  return paths.map((path) => {
    assert.ok(path in examples || !path.includes(':'), `The benchmark has no example of ${path}.`);
    return { path, url: settings().PUBLIC_URL + (examples[path] ?? path) };
  });
}
