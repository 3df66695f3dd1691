import { needsConsent, type ContentAccess } from '../../domain/content-access.js';
import { messageOf } from '../../domain/problem.js';
import { testKey } from './canvas/oauth.js';
import { testService } from './moodle/service.js';

/** The set-up step that is still missing, or null. With a course, Moodle must also show that one. */
export async function testContentAccess(
  access: ContentAccess,
  courseApiId?: string,
): Promise<string | null> {
  try {
    await (needsConsent(access) ? testKey(access) : testService(access, courseApiId));
    return null;
  } catch (error) {
    return messageOf(error);
  }
}
