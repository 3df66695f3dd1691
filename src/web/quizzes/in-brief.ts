import type { QuizSettings } from '../../domain/quiz.js';
import { waitsOf, type Wait } from '../../domain/release.js';
import { counted } from '../../domain/wording.js';
import { spellTime } from '../templates.js';

const KEY_SHOWN: Record<Wait, string> = {
  'on-submit': 'right answers as each student finishes',
  closing: 'right answers after closing',
  'closing-time': 'right answers after closing',
  others: 'right answers after closing',
  withheld: 'right answers withheld',
  never: 'right answers never shown',
};

/** In a line, so that settings taken from another quiz are seen before they take effect. */
export function settingsInBrief(settings: QuizSettings, zone: string, isPretest = false): string {
  const { points, minutes, attempts, opensAt, closesAt, accessCode, instructions } = settings;
  const { key } = waitsOf({ settings, allowances: [], isPretest }, new Date());
  return [
    counted(points, 'point'),
    minutes ? counted(minutes, 'minute') : 'no time limit',
    counted(attempts, 'attempt'),
    opensAt && `opens ${spellTime(opensAt, zone)}`,
    closesAt && `${closesAt > new Date() ? 'closes' : 'closed'} ${spellTime(closesAt, zone)}`,
    instructions && 'instructions',
    accessCode && 'an access code',
    KEY_SHOWN[key],
  ]
    .filter(Boolean)
    .join(' · ');
}
