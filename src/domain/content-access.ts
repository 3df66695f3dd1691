import { z } from 'zod';

/** What Itemwise needs to read an LMS's course content, which LTI does not give. */
export const contentAccess = z.discriminatedUnion('lms', [
  z.object({
    lms: z.literal('canvas'),
    /** The address that an administrator pinned, with no slash at its end. */
    baseUrl: z.string(),
    /** The API developer key, which is not the LTI one. */
    clientId: z.string(),
    clientSecret: z.string(),
  }),
  z.object({ lms: z.literal('moodle'), baseUrl: z.string(), token: z.string() }),
]);

export type ContentAccess = z.infer<typeof contentAccess>;
export type CanvasAccess = Extract<ContentAccess, { lms: 'canvas' }>;
export type MoodleAccess = Extract<ContentAccess, { lms: 'moodle' }>;

/** Whether it reads in each teacher's name, once they have agreed, and not in its own. */
export const needsConsent = (access: ContentAccess | null): access is CanvasAccess =>
  access?.lms === 'canvas';
