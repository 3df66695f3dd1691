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
  score: 'when scores are shown',
  questions: 'when the questions are shown again',
  key: 'when right answers are shown',
  explanations: 'when explanations are shown',
};

export function settingInWords(settings: FlatSettings, name: keyof FlatSettings): string {
  const value = settings[name];
  if (value === null) return 'none';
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
