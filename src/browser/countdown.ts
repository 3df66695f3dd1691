const WARNING_MINUTES = [5, 1];
/** Further off than this, the date and time say more than a countdown. */
const COUNTED_MS = 3 * 3600_000;

function spell(ms: number): string {
  const clock = new Date(Math.ceil(ms / 1000) * 1000).toISOString().slice(11, 19);
  return clock.replace(/^00:/, '');
}

/** Shows the time left, tells a screen reader of the last minutes, and resolves at the end. */
export function countDown(deadline: number, now: () => number): Promise<void> {
  const timer = document.getElementById('timer');
  const clocks = document.querySelectorAll('[data-time-left]');
  const warning = document.getElementById('time-warning');
  return new Promise((end) => {
    const tick = (): void => {
      const left = Math.max(0, deadline - now());
      if (left < COUNTED_MS) {
        for (const clock of clocks)
          clock.textContent = left > 0 ? `${spell(left)} left` : 'Time is up';
      }
      const minutes = WARNING_MINUTES.findLast((limit) => left <= limit * 60_000);
      const words =
        minutes === 1 ? 'Less than a minute is left.' : `Less than ${minutes} minutes are left.`;
      if (minutes && warning && warning.textContent !== words) {
        warning.textContent = words;
        timer?.classList.add('warn');
      }
      if (left === 0) end();
      else setTimeout(tick, left % 1000 || 1000);
    };
    tick();
  });
}
