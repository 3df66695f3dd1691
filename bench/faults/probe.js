// Preloaded into each web and worker process. On SIGUSR2 it prints what the process has used.
process.on('SIGUSR2', () => {
  const { user, system } = process.cpuUsage();
  // What weak references and finalisers hold is freed only by a later collection.
  for (let pass = 0; pass < 4; pass++) globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  console.log(JSON.stringify({ cpuMs: (user + system) / 1000, heap: heapUsed + external, rss }));
});
