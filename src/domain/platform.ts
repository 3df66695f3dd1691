import type { KeyObject } from 'node:crypto';
import type { LmsKind } from './launch.js';

/** One LMS's key for Itemwise, as one institution uses it. */
export interface Platform {
  lms: LmsKind;
  issuer: string;
  clientId: string;
  authUrl: string;
  tokenUrl: string;
  jwksUrl: string;
  /** The school's own address, with no trailing slash. Its tokens go nowhere else. */
  apiBaseUrl: string;
}

/** A key with which Itemwise signs. */
export interface SigningKey {
  kid: string;
  privateKey: KeyObject;
}
