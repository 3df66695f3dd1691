// A quiz's settings in the words of the Settings page, for History and for stale forms.
import type { QuizSettings } from '../../domain/quiz.js';
import { counted, utcTime } from '../../domain/wording.js';

/** The settings under the names of their form's fields. */
export type FlatSettings = Omit<QuizSettings, 'release'> & QuizSettings['release'];

export const flatSettings = ({ release, ...rest }: QuizSettings): FlatSettings => ({
  ...rest,
  ...release,
});

export const SETTING_NAMES: Record<keyof FlatSettings, string> = {
  points: 'the points',
  opensAt: 'the opening time',
  closesAt: 'the closing time',
  minutes: 'the time limit',
  attempts: 'the number of attempts',
  countedAttempt: 'the attempt that counts',
  shuffleQuestions: 'question shuffling',
  shuffleOptions: 'option shuffling',
  instructions: 'the instructions',
  accessCode: 'the access code',
  questionsPerPage: 'the questions to a page',
  score: 'when scores are shown',
  questions: 'when the questions are shown again',
  key: 'when right answers are shown',
  explanations: 'when explanations are shown',
};

const opening = (text: string): string =>
  text.length > 80 ? `${text.slice(0, 80).toWellFormed()}…` : text;

/** Such as "the time limit from none to 30 minutes". */
export function changeInWords(
  before: FlatSettings,
  after: FlatSettings,
  name: keyof FlatSettings,
): string {
  const [from, to] = [settingInWords(before, name), settingInWords(after, name)];
  return from === to ? SETTING_NAMES[name] : `${SETTING_NAMES[name]} from ${from} to ${to}`;
}

export function settingInWords(settings: FlatSettings, name: keyof FlatSettings): string {
  const value = settings[name];
  if (value === null) return name === 'questionsPerPage' ? 'all' : 'none';
  // History outlives the exam, and is exported.
  if (name === 'accessCode') return 'a code';
  if (name === 'instructions') return value === '' ? 'none' : `“${opening(settings[name])}”`;
  if (value instanceof Date) return utcTime(value);
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value === 'number')
    return name === 'minutes' ? counted(value, 'minute') : String(value);
  if (value === 'on-submit')
    return name === 'score' || name === 'questions'
      ? '“on submitting”'
      : '“once no attempts are left”';
  if (value === 'after-close') return '“after the quiz has closed”';
  return value === 'withheld' ? '“not yet”' : `the ${value}`;
}
