import type { Response } from 'express';
import { z } from 'zod';
import { isStaff, LMS_NAMES, seesGrades } from '../domain/launch.js';
import { unseal } from '../plumbing/secrets.js';
import { countUnanswered } from '../store/question-reports.js';
import { ofQuiz } from '../store/quizzes.js';
import type { Refused } from './forms/markup.js';
import type { PageData } from './route.js';
import { visitIfAny, visitOf } from './visit.js';

/** What any page may be given beside its own inputs. */
export interface Frame extends Partial<PageData> {
  base?: string;
  proof?: string | null;
  framed?: boolean;
  timeZone?: string;
  lmsName?: string;
  menu?: { staff: boolean; grades: boolean; admin: boolean };
  notice?: string | null;
  unansweredReports?: number;
  refusedForm?: Refused;
}

export function frameOf(response: Response): Frame {
  const visit = visitIfAny(response);
  if (visit === undefined) return {};
  const { session, base } = visit;
  const { notice } = response.req.query;
  return {
    base,
    proof: session.browser.storage && session.browser.secret,
    // A frame without cookies has a script fetch each page.
    framed: ['iframe', 'empty'].includes(response.req.get('sec-fetch-dest') ?? ''),
    timeZone: session.timeZone,
    lmsName: LMS_NAMES[session.lms],
    menu: {
      staff: isStaff(session.role),
      grades: seesGrades(session.role),
      admin: session.isAdmin,
    },
    // Sealed, so that nobody can put words in the page by editing its address.
    notice: typeof notice === 'string' ? unseal('notice', notice, z.string()) : null,
  };
}

const quizOnShow = z.object({
  quiz: z.object({ id: z.string(), institutionId: z.string(), courseId: z.string() }),
});

/** The count on a quiz's tabs, which every one of its pages for staff has. */
export async function tabCounts(response: Response, data: PageData): Promise<Frame> {
  const shown = seesGrades(visitOf(response).session.role) && quizOnShow.safeParse(data).data?.quiz;
  return shown ? { unansweredReports: await countUnanswered(ofQuiz(shown)) } : {};
}
