import { z } from 'zod';
import {
  COUNTED_ATTEMPTS,
  LONGEST_ACCESS_CODE,
  RELEASES,
  type QuizSettings,
} from '../../domain/quiz.js';
import { waitsOf } from '../../domain/release.js';
import { counted } from '../../domain/wording.js';
import { countOpenSharing, loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { MOST_QUESTIONS } from '../../workflows/quizzes/entries.js';
import {
  flatSettings,
  SETTING_NAMES,
  settingInWords,
  type FlatSettings,
} from '../../workflows/quizzes/setting-words.js';
import { changeSettings, setDraw } from '../../workflows/quizzes/settings.js';
import { bareCode } from '../../workflows/taking/access-code.js';
import { endAttemptsNow } from '../../workflows/taking/accommodate.js';
import { quizzesHolding } from '../../workflows/taking/release.js';
import { staff } from '../access.js';
import {
  blankOr,
  checkbox,
  quizTitleField,
  textField,
  timeField,
  timeInput,
  typedValues,
  wholeNumberField,
} from '../fields.js';
import { refuseIfStale, type ValuesOf } from '../forms/stale.js';
import { get, orShowAgain, parseForm, post, type View } from '../route.js';

const POINTS = 'Points must be a number above 0 and at most 1000.';

function settingsForm(
  zone: string,
): z.ZodType<{ title: string; draw: number | null; settings: QuizSettings }> {
  const release = z.enum(RELEASES);
  return z
    .object({
      title: quizTitleField,
      points: z.coerce.number(POINTS).positive(POINTS).max(1000, POINTS),
      opensAt: timeField('The opening time', zone),
      closesAt: timeField('The closing time', zone),
      minutes: blankOr(wholeNumberField('The time limit', 1, 1440)),
      attempts: wholeNumberField('Attempts', 1, 100),
      countedAttempt: z.enum(COUNTED_ATTEMPTS),
      shuffleQuestions: checkbox,
      shuffleOptions: checkbox,
      instructions: textField('The instructions', 5000),
      accessCode: textField('The access code', LONGEST_ACCESS_CODE)
        .refine(
          (code) => code === '' || bareCode(code).length >= 4,
          'An access code needs at least 4 characters, or it could be guessed.',
        )
        .transform((code) => code || null),
      questionsPerPage: blankOr(wholeNumberField('Questions to a page', 1, MOST_QUESTIONS)),
      draw: blankOr(wholeNumberField('The number of questions drawn', 1, MOST_QUESTIONS)),
      score: release,
      questions: release,
      key: release,
      explanations: release,
    })
    .transform(({ title, draw, score, questions, key, explanations, ...rest }) => ({
      title,
      draw,
      settings: { ...rest, release: { score, questions, key, explanations } },
    }));
}

type SettingsValues = ValuesOf<
  'title' | 'draw' | Exclude<keyof QuizSettings, 'release'> | keyof QuizSettings['release']
>;

function storedValues({ title, settings, sections }: StoredQuiz, zone: string): SettingsValues {
  return {
    ...flatSettings(settings),
    title,
    draw: sections[0]!.draw,
    opensAt: timeInput(settings.opensAt, zone),
    closesAt: timeInput(settings.closesAt, zone),
  };
}

function fieldInWords(quiz: StoredQuiz, field: string): string {
  if (field === 'title') return `the title (now “${quiz.title}”)`;
  if (field === 'draw') return `questions drawn (now ${quiz.sections[0]!.draw ?? 'all'})`;
  const name = field as keyof FlatSettings;
  return `${SETTING_NAMES[name]} (now ${settingInWords(flatSettings(quiz.settings), name)})`;
}

async function settingsPage(quiz: StoredQuiz, zone: string, body?: unknown): Promise<View> {
  const stored = storedValues(quiz, zone);
  const values: SettingsValues = body === undefined ? stored : typedValues(body);
  return {
    view: 'quizzes/settings',
    data: {
      title: `Settings: ${quiz.title}`,
      tab: 'settings',
      quiz,
      values,
      stored,
      waits: waitsOf(quiz, new Date()),
      holding: await quizzesHolding(quiz),
      usedElsewhere: await countOpenSharing(quiz),
    },
  };
}

export const settingsRoutes = [
  get('/quizzes/:quizId/settings', staff, async ({ session, params }) =>
    settingsPage(await loadQuiz(session, params.quizId), session.timeZone),
  ),

  post('/quizzes/:quizId/settings', staff, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    refuseIfStale(body, storedValues(quiz, session.timeZone), (name) => fieldInWords(quiz, name));
    return orShowAgain(
      async () => {
        const { title, draw, settings } = parseForm(settingsForm(session.timeZone), body);
        await changeSettings(session, quiz, title, settings);
        await setDraw(session, quiz, quiz.sections[0]!, draw);
        return { redirect: `/quizzes/${quiz.id}/settings`, notice: 'Settings saved.' };
      },
      () => settingsPage(quiz, session.timeZone, body),
    );
  }),

  post('/quizzes/:quizId/close', staff, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    await changeSettings(session, quiz, quiz.title, {
      ...quiz.settings,
      opensAt: null,
      closesAt: new Date(),
    });
    const extended = await endAttemptsNow(quiz);
    const except =
      extended > 0 ? `, except for ${counted(extended, 'student')} with an extension` : '';
    return {
      redirect: `/quizzes/${quiz.id}/settings`,
      notice: `The quiz is closed${except}.`,
    };
  }),
];
