import { z } from 'zod';
import { seesGrades } from '../../domain/launch.js';
import { loadMember } from '../../store/members.js';
import { unansweredByQuiz } from '../../store/question-reports.js';
import { faultyInUse, type FaultyInUse } from '../../workflows/bank/faulty.js';
import { studentsSeenBy } from '../../workflows/grades/students-seen.js';
import { canSendMail, setDigest } from '../../workflows/reports/digest.js';
import { markNewsSeen, newsSince, type News } from '../../workflows/reports/news.js';
import { staff } from '../access.js';
import { blankOr } from '../fields.js';
import { refuseIfStale } from '../forms/stale.js';
import { parseForm, post } from '../route.js';
import type { CourseSession } from '../session.js';

const digestForm = z.object({
  address: blankOr(z.email('That is not an e-mail address.').max(254)),
});

interface NewsView {
  faulty: FaultyInUse[];
  reported: { id: string; title: string; count: number }[];
  news: News[];
  digest: { address: string | null } | false;
}

/** What the pages that an instructor lands on need, to show what is new and what waits for them. */
export async function newsFor(session: CourseSession): Promise<NewsView> {
  const { newsSeenAt, digestTo } = await loadMember(session, session.personId);
  return {
    faulty: await faultyInUse(session),
    reported: seesGrades(session.role)
      ? await unansweredByQuiz(session, (await studentsSeenBy(session)).has)
      : [],
    news: await newsSince(session, newsSeenAt),
    digest: canSendMail() && { address: digestTo },
  };
}

export const newsRoutes = [
  post('/news/seen', staff, async ({ session }) => {
    await markNewsSeen(session);
    return { redirect: '/assignment' };
  }),

  post('/news/digest', staff, async ({ session, body }) => {
    const { digestTo } = await loadMember(session, session.personId);
    refuseIfStale(body, { address: digestTo }, () => `your address (now ${digestTo ?? 'none'})`);
    const { address } = parseForm(digestForm, body);
    await setDigest(session, address);
    return {
      redirect: '/quizzes',
      notice: address
        ? 'You will get an e-mail after a night on which a report changes.'
        : 'You will get no more e-mails.',
    };
  }),
];
