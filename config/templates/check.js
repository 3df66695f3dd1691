// Checks each template against the type of the data that the source gives it.
// Handlebars' own strict mode would skip conditions, and find the rest in front of a student.
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import ts from 'typescript';
import { exportedType, renderingsIn } from './inputs.js';
import { PLAIN, valuesOf } from './values.js';
import { walker } from './walk.js';

const views = pathToFileURL('views/');
const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, resolve());
const program = ts.createProgram(fileNames, options);
const values = valuesOf(program.getTypeChecker());
const frame = exportedType(program, resolve('src/web/frame.ts'), 'Frame');

const { walk, isUsed, faults } = walker(views, values);
for (const { view, data, inLayout } of renderingsIn(program)) {
  const inputs = inLayout ? values.of(data, frame) : values.of(data);
  walk(view, inputs, view);
  if (inLayout) walk('layout', [new Map([['content', PLAIN]]), ...inputs], view);
}

// The sandbox LMS has its own renderer.
const unused = readdirSync(views, { recursive: true })
  .map((file) => /^(?!sandbox)(.*)\.hbs$/.exec(file.replaceAll('\\', '/'))?.[1])
  .filter((view) => view && !isUsed(view))
  .map((view) => `${view}.hbs is never rendered`);

for (const fault of [...faults(), ...unused].sort()) {
  console.error(`views/${fault}`);
  process.exitCode = 1;
}
