import { LMS_NAMES, type LmsKind } from '../../domain/launch.js';
import type { HttpReply } from '../../plumbing/http.js';
import { profileOf } from '../profiles/index.js';

/** Why a grade service call did not succeed, and what follows from it. */
export interface Failure {
  /** For the instructor. */
  reason: string;
  /** Trying again cannot help until somebody changes something. */
  refused: boolean;
  /** Canvas may have acted on the call, so repeating it could use an attempt or make a duplicate. */
  mayHaveCounted?: boolean;
  /** Moodle answers a locked grade just as it does a passing fault of its own. */
  mayBeLocked?: boolean;
}

const refusal = (reason: string): Failure => ({ reason, refused: true });
const passing = (reason: string): Failure => ({ reason, refused: false });

/** Matched in order, on the status and a fragment of the message, as the LMSs vary their bodies. */
const KNOWN: [statuses: number[], fragment: RegExp, failure: Failure][] = [
  [[403, 429], /rate limit/i, passing('The LMS asked Itemwise to slow down.')],
  [[400], /before last updated|in the future/i, passing("The LMS's clock and ours disagree.")],
  [[409], /./, passing('The LMS has only just taken another score.')],
  [
    [422],
    /allowed attempts/i,
    {
      ...passing('Canvas allows no further attempt, so the grade will replace the last.'),
      mayHaveCounted: true,
    },
  ],
  [[404, 422], /concluded/i, refusal('The course has concluded, so its gradebook is closed.')],
  [
    [422],
    /unpublished/i,
    refusal('The assignment is unpublished. Publish it, then send the grade again.'),
  ],
  [
    [422],
    /not a student/i,
    refusal('This person is not enrolled as a student, or the course is unpublished.'),
  ],
  [[400], /incorrect score/i, refusal('This person is not enrolled as a student.')],
  [
    [404],
    /./,
    refusal(
      'The assignment or its gradebook column no longer exists, or the course has concluded.',
    ),
  ],
  [
    [401, 403],
    /./,
    refusal(
      'The LMS does not let Itemwise use this gradebook. Ask your LMS administrator to check its installation.',
    ),
  ],
];

export function failureOf(lms: LmsKind, { status, statusText, body }: HttpReply): Failure {
  const message = `${statusText} ${body.toString('utf8', 0, 2000)}`;
  const known = KNOWN.find(
    ([statuses, fragment]) => statuses.includes(status) && fragment.test(message),
  );
  if (known) return known[2];
  const reason = `${LMS_NAMES[lms]} answered with status ${status}.`;
  if (status < 500) return { reason, refused: ![408, 429].includes(status) };
  return {
    ...passing(reason),
    mayHaveCounted: true,
    mayBeLocked: status === profileOf(lms).lockedStatus,
  };
}

export const succeeded = ({ status }: HttpReply): boolean => status >= 200 && status < 300;
