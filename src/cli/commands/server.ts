import { Command, Option } from 'commander';
import { LMS_NAMES } from '../../domain/launch.js';
import type { ServeOptions } from '../serve.js';

function serving(name: string, description: string, withWorker: boolean): Command {
  const lms = new Option('--lms <kind>', 'local mode: which LMS the sandbox plays');
  return new Command(name)
    .description(description)
    .option('--course <folder>', 'local mode: put your own files into a sandbox course')
    .addOption(lms.choices(Object.keys(LMS_NAMES)))
    .action(async (options: ServeOptions) => {
      await (await import('../serve.js')).serve(options, withWorker);
    });
}

export const serverCommands = [
  serving('start', 'run the pages and a worker; with PUBLIC_URL unset, the sandbox LMS too', true),
  serving('serve', 'run the pages alone', false),
  new Command('worker')
    .description('run background work: writing, grades and calibration')
    .action(async () => {
      await (await import('../work.js')).work();
    }),
  new Command('backup')
    .description('write all stored data, as of one moment, to an encrypted file')
    .argument('<file>')
    .action(async (file: string) => (await import('../backup.js')).backUpTo(file)),
  new Command('restore')
    .description('fill an empty database from a backup')
    .argument('<file>')
    .option('--check', 'only test that the file is whole and that the secret opens it')
    .action(async (file: string, { check = false }: { check?: boolean }) => {
      await (await import('../backup.js')).restoreFrom(file, check);
    }),
  new Command('settings').description('list every environment variable').action(async () => {
    console.log((await import('../settings-table.js')).settingsTable());
  }),
];
