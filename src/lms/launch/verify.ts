import { decodeProtectedHeader } from 'jose';
import type { Platform } from '../../domain/platform.js';
import { Problem } from '../../domain/problem.js';
import { readClaims, type Claims } from './claims.js';
import { OPEN_AGAIN, type Login } from './login.js';
import { validateToken } from './ltijs.js';
import { platformKey } from './platform-keys.js';

function keyIdOf(token: string): string | undefined {
  try {
    return decodeProtectedHeader(token).kid;
  } catch {
    return undefined;
  }
}

/** The claims of a token that `platform` signed in answer to `login`. */
export async function verifyLaunch(
  platform: Platform,
  login: Login,
  token: string,
): Promise<Claims> {
  if (login.expiresAt < Date.now()) {
    throw new Problem('expired', `This launch has expired. ${OPEN_AGAIN}`);
  }
  const kid = keyIdOf(token);
  const key = kid && (await platformKey(platform.jwksUrl, kid));
  if (!key) {
    throw new Problem('expired', `This launch was not signed by your LMS. ${OPEN_AGAIN}`);
  }
  return readClaims(await validateToken(token, platform, key, login.nonce));
}
