/** Stops the clock by which allowances come back, so that a slow machine gets no more of them. */
export function stopClock(t) {
  const clock = { now: Math.ceil(performance.now()) };
  const { mock } = t.mock.method(performance, 'now', () => clock.now);
  return Object.assign(clock, { restart: () => mock.restore() });
}
