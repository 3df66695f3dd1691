import { say } from './say.js';

const WARNING_MINUTES = [5, 1];
/** Further off than this, the date and time say more than a countdown. */
const COUNTED_MS = 3 * 3600_000;

function spell(ms: number): string {
  const clock = new Date(Math.ceil(ms / 1000) * 1000).toISOString().slice(11, 19);
  return clock.replace(/^00:/, '');
}

function warningAt(left: number): string {
  if (left <= 0) return 'Time is up.';
  const minutes = WARNING_MINUTES.findLast((limit) => left <= limit * 60_000);
  if (minutes === undefined) return '';
  return minutes === 1 ? 'Less than a minute is left.' : `Less than ${minutes} minutes are left.`;
}

/** Shows the time left, and tells a screen reader of the last minutes. `ends` is the end in words. */
export function showTimeLeft(left: number, ends: string): void {
  const counted = left > 0 ? `${spell(Math.min(left, COUNTED_MS))} left` : 'Time is up';
  const isNear = left < COUNTED_MS;
  for (const clock of document.querySelectorAll('[data-time-left]'))
    say(clock, isNear ? counted : '');
  const timer = document.getElementById('timer');
  say(timer, isNear ? counted : `Ends ${ends}`);
  timer?.toggleAttribute('hidden', left === Infinity);
  timer?.classList.toggle('warn', warningAt(left) !== '');
  say(document.getElementById('time-warning'), warningAt(left));
}
