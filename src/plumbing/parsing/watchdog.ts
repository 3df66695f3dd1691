// A thread of the parsing process. It still runs when a parser is stuck, and it counts the memory
// that V8's heap limit misses: buffers and native code.
const maxBytes = Number(process.argv[2]) * 2 ** 20;
const parent = process.ppid;

setInterval(() => {
  const orphaned = process.ppid !== parent;
  if (orphaned || process.memoryUsage.rss() > maxBytes) process.kill(process.pid, 'SIGKILL');
}, 50);
