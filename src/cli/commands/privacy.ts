import { Command } from 'commander';
import type { Subject } from '../../workflows/privacy/selections.js';
import { wholeNumber } from '../options.js';

const load = (): Promise<typeof import('../privacy.js')> => import('../privacy.js');

/** Whom or what an operator named. */
export interface Named {
  kind: Subject['kind'];
  institution: string;
  name: string;
}

const WAYS = {
  person: 'their whole name, their id in the LMS, or our id',
  course: 'its whole title, its id in the LMS, or our id',
  institution: null,
};

/** A command with a subcommand for each kind, so that a forgotten argument never means "all". */
function forEachKind(
  parent: Command,
  complete: (command: Command, named: () => Named) => Command,
): Command {
  for (const kind of Object.keys(WAYS) as Subject['kind'][]) {
    const command = parent
      .command(kind)
      .description(`one ${kind}`)
      .argument('<institution>', 'its name or id');
    if (WAYS[kind]) command.argument(`<${kind}>`, WAYS[kind]);
    complete(command, () => {
      const [institution = '', name = institution] = command.args;
      return { kind, institution, name };
    });
  }
  return parent;
}

export const privacyCommands = [
  forEachKind(
    new Command('export').description(
      'write all that is stored of a person, course or institution',
    ),
    (command, named) =>
      command
        .requiredOption('--out <file>', 'the zip to write')
        .action(async () => (await load()).exportTo(named(), command.opts<{ out: string }>().out)),
  ),
  forEachKind(
    new Command('erase').description('erase a person, course or institution, after a preview'),
    (command, named) =>
      command
        .option('--confirm <id>', 'the id that the preview gives; without it nothing is deleted')
        .action(async () =>
          (await load()).eraseNamed(named(), command.opts<{ confirm?: string }>().confirm),
        ),
  ),
  new Command('receipts')
    .description('list the receipts of erasures and revocations, or apply them after a restore')
    .option(
      '--apply [path]',
      'apply the kept receipts and any in this file or folder, and end the pause',
    )
    .action(async ({ apply }: { apply?: string | true }) => {
      const { applyAllReceipts, printReceipts } = await load();
      await (apply === undefined
        ? printReceipts()
        : applyAllReceipts(apply === true ? undefined : apply));
    }),
  new Command('retention')
    .description("list the idle courses whose students' data the next night would remove")
    .option('--days <n>', 'try another value than STUDENT_DATA_DAYS', wholeNumber(1, 36_500))
    .action(async ({ days }: { days?: number }) => (await load()).previewRetention(days)),
];
