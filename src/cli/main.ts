import { program } from 'commander';
import { printable } from '../domain/plain-text.js';
import { Problem } from '../domain/problem.js';
import { adminCommands } from './commands/admin.js';
import { analyzeCommand } from './commands/analyze.js';
import { checkCommand } from './commands/check.js';
import { convertCommand } from './commands/convert.js';
import { extractCommand } from './commands/extract.js';
import { generateCommand } from './commands/generate.js';
import { privacyCommands } from './commands/privacy.js';
import { serverCommands } from './commands/server.js';
import { guardConsole } from './terminal.js';

// Each command imports its work when it runs, so that none pays for another's libraries.
program
  .name('itemwise')
  .description('Quizzes written from course files, graded in your LMS and calibrated with IRT');
for (const command of [
  extractCommand,
  generateCommand,
  checkCommand,
  convertCommand,
  analyzeCommand,
  ...serverCommands,
  ...adminCommands,
  ...privacyCommands,
]) {
  program.addCommand(command);
}

guardConsole();
try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof Problem)) throw error;
  program.error(printable(`itemwise: ${error.message}`));
}
