// Preloaded into each web and worker process. On SIGUSR2 it prints what the process has used.
process.on('SIGUSR2', () => {
  const { user, system } = process.cpuUsage();
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  console.log(JSON.stringify({ cpuMs: (user + system) / 1000, heap: heapUsed + external, rss }));
});
