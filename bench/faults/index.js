// `npm run bench -- faults` runs the drill. The other sections run only when named.
const SECTIONS = ['failover', 'grades', 'soak', 'sizing', 'shards', 'neighbours'];

export async function run(figure, [name = 'failover', ...args]) {
  if (!SECTIONS.includes(name)) throw new Error(`The sections are ${SECTIONS.join(', ')}.`);
  // Each process and folder adds a handler that cleans up after it.
  process.setMaxListeners(50);
  const section = await import(`./${name}.js`);
  await section[name](figure, args);
}
