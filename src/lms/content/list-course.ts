import {
  needsConsent,
  type CanvasAccess,
  type ContentAccess,
} from '../../domain/content-access.js';
import type { LaunchCourse } from '../../domain/launch.js';
import { CanvasApi, type TokenSource } from './canvas/api.js';
import { listCanvasCourse } from './canvas/course.js';
import type { Listing } from './entry.js';
import { listMoodleCourse } from './moodle/course.js';
import { MoodleService } from './moodle/service.js';
import type { Sender } from './transport.js';

interface Reader {
  access: ContentAccess;
  /** The tokens of the teacher who is reading, where the LMS wants them. */
  tokensFor: (access: CanvasAccess) => TokenSource;
  send: Sender;
}

export function listCourse(
  { access, tokensFor, send }: Reader,
  course: Pick<LaunchCourse, 'apiId' | 'lmsId'>,
  maxFileBytes: number,
): Promise<Listing> {
  return needsConsent(access)
    ? listCanvasCourse(new CanvasApi(access, tokensFor(access), send), course, maxFileBytes)
    : listMoodleCourse(new MoodleService(access, send), course, maxFileBytes);
}
