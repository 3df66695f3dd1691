import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The path of a reference file kept beside the checkout. */
export const sharedPath = (path) =>
  fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));

/** Test options that skip, and say why, when a reference file is absent. */
export const needsShared = (path) => ({
  skip: !existsSync(sharedPath(path)) && `needs ../shared/${path}`,
});
