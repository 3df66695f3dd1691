// In format 1 a quiz had one draw, every question had one point, and a regrade named options.
import { database } from '../../../plumbing/database.js';
import { inCourse, type InCourse } from '../../model.js';
import { convertEach } from '../conversion.js';

interface OldRegrade {
  wordingId: string;
  rule: { kind: 'accept'; optionIds: string[] } | { kind: 'credit' | 'drop' };
}

interface OldQuiz extends InCourse {
  entries: { itemId: string }[];
  settings: { draw: number | null; release: object };
  regrades: OldRegrade[];
}

async function convertRegrade(
  quiz: OldQuiz,
  { wordingId, rule, ...kept }: OldRegrade,
): Promise<object> {
  if (rule.kind !== 'accept') return { ...kept, wordingIds: [wordingId], rule };
  const version = await database()
    .collection<{ key: { accepted: string[] } }>('itemVersions')
    .findOne({ ...inCourse(quiz), wordingId }, { sort: { version: -1 } });
  // The question's own key stays the one that a file with room for one gets.
  const isOwn = (id: string): number => Number(id === version?.key.accepted[0]);
  const accepted = rule.optionIds.toSorted((one, other) => isOwn(other) - isOwn(one));
  return { ...kept, wordingIds: [wordingId], rule: { kind: 'rekey', key: { accepted } } };
}

export const quizConversions = [
  convertEach<OldQuiz>('quizzes', { sections: { $exists: false } }, async (quiz) => {
    const { draw, ...settings } = quiz.settings;
    return {
      ...quiz,
      settings: {
        ...settings,
        instructions: '',
        accessCode: null,
        questionsPerPage: 10,
        release: { ...settings.release, questions: 'after-close' },
      },
      sections: [{ id: 'first', title: '', draw }],
      entries: quiz.entries.map((entry) => ({ ...entry, sectionId: 'first', points: 1 })),
      regrades: await Promise.all(quiz.regrades.map((regrade) => convertRegrade(quiz, regrade))),
    };
  }),
  // A link shows that the assignment was saved. The others are looked for in the LMS later.
  convertEach<InCourse & { id: string; publishedAt: Date | null }>(
    'quizzes',
    { assignmentFoundAt: { $exists: false } },
    async (quiz) => {
      const link = await database()
        .collection('links')
        .findOne({ ...inCourse(quiz), quizId: quiz.id });
      return { ...quiz, assignmentFoundAt: link && quiz.publishedAt };
    },
  ),
];
