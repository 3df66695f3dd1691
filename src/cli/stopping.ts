/**
 * Resolves when this process is told to stop. The handlers stay, so that a second signal, as when
 * both the terminal and npm pass on Ctrl-C, does not cut the shutdown short.
 */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    // A worker whose parent was killed sees only its channel close.
    for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect'])
      process.on(event, () => resolve());
  });
}
