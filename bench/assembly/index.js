const SECTIONS = ['speed', 'forms', 'solver', 'selection', 'reports'];

export async function run(figure, args) {
  for (const section of SECTIONS.filter((name) => args.length === 0 || args.includes(name))) {
    await (await import(`./${section}.js`)).run(figure);
  }
}
