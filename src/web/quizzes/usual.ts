// What the form for a new quiz remembers of the course's last published one.
import { z } from 'zod';
import { firstBriefs } from '../../store/briefs.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { createQuiz } from '../../workflows/quizzes/drafts.js';
import { lastPublished, settingsLike } from '../../workflows/quizzes/like.js';
import { quizTitleField } from '../fields.js';
import type { CourseSession } from '../session.js';
import { settingsInBrief } from './in-brief.js';

export interface Usual {
  source: { id: string; title: string };
  inBrief: string;
  /** For the form's fields. */
  values: Record<string, string | number | string[] | undefined>;
}

export async function usualIn(
  session: CourseSession,
  quizzes: StoredQuiz[],
): Promise<Usual | null> {
  const source = lastPublished(quizzes);
  if (source === undefined) return null;
  const brief = (await firstBriefs(session)).get(source.id);
  return {
    source,
    inBrief: settingsInBrief(settingsLike(source.settings), session.timeZone),
    values: {
      settingsOf: source.id,
      ...(brief && {
        ...brief.levels,
        count: brief.count,
        difficulty: brief.difficulty,
        kinds: brief.kinds,
        calculator: brief.calculator ? 'on' : undefined,
        language: brief.language,
        instructions: brief.instructions,
      }),
    },
  };
}

export const newQuizForm = z.object({ title: quizTitleField, settingsOf: z.string().optional() });

export async function createFromForm(
  session: CourseSession,
  { title, settingsOf }: z.infer<typeof newQuizForm>,
): Promise<StoredQuiz> {
  if (settingsOf === undefined) return createQuiz(session, title);
  const { settings } = await loadQuiz(session, settingsOf);
  return createQuiz(session, title, { settings: settingsLike(settings) });
}
