/** `baseUrl` is the address that an administrator pinned, with no slash at its end. */
export interface CanvasAccess {
  lms: 'canvas';
  baseUrl: string;
  /** The API developer key, which is not the LTI one. */
  clientId: string;
  clientSecret: string;
}

export interface MoodleAccess {
  lms: 'moodle';
  baseUrl: string;
  /** The service account's web service token. */
  token: string;
}

/** What Itemwise needs to read an LMS's course content, which LTI does not give. */
export type ContentAccess = CanvasAccess | MoodleAccess;
