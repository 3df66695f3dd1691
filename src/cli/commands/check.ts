import { Command } from 'commander';
import type { BankCheck } from '../../authoring/check-bank.js';
import type { BankItem } from '../../domain/bank.js';
import { counted, optionLetter } from '../../domain/wording.js';
import { jsonOption } from '../options.js';

export const checkCommand = new Command('check')
  .description("find flaws in a bank's questions, and get a second opinion on each key")
  .argument('<bank>', 'a question bank in any format that convert reads')
  .option('--materials <folder>', 'the course files to check the keys against')
  .addOption(jsonOption)
  .action(async (file: string, { materials, json }: { materials?: string; json?: boolean }) => {
    const { readBankFile } = await import('../read-bank.js');
    const { readMaterials } = await import('../read-materials.js');
    const { checkBank } = await import('../../authoring/check-bank.js');
    const { modelSettings } = await import('../../plumbing/model-settings.js');
    const model = modelSettings();
    const { bank, leftOut } = await readBankFile(file);
    const documents = materials ? await readMaterials(materials) : [];
    if (model) console.error(`${model.name} is solving ${counted(bank.items.length, 'question')}.`);
    const checks = await checkBank(bank.items, documents, { model });
    const items = bank.items.map(({ id, kind, points }, at) => ({
      id,
      kind,
      points,
      ...checks[at]!,
      // No predictor of difficulty has beaten the mean: see docs/answerer.md.
      predictedCorrect: null,
    }));
    if (json) return console.log(JSON.stringify({ items, leftOut }, null, 2));
    console.log(await report(bank.items, checks));
    if (!materials && !model)
      console.log('Add --materials <folder> for a second opinion on each key.');
  });

async function report(items: BankItem[], checks: BankCheck[]): Promise<string> {
  const { asChoice } = await import('../../domain/choice-question.js');
  const { keyForAll } = await import('../../domain/question.js');
  const { SECOND_OPINION } = await import('../../authoring/second-opinion.js');
  const findings = items.flatMap((item, at) => {
    const failed = checks[at]!.verdicts.filter(({ passed }) => passed === false);
    const lines = failed.map(({ check, message }) => `  ${check}: ${message}`);
    const choice = asChoice(item);
    const key = choice ? optionLetter(choice.answer) : keyForAll(item);
    return lines.length > 0 ? [[`${item.id}: ${item.stem} (key ${key})`, ...lines, '']] : [];
  });
  const opinions = checks.flatMap(({ verdicts }) =>
    verdicts.filter(({ check }) => check === SECOND_OPINION),
  );
  const keys = (outcome: boolean | null): number =>
    opinions.filter(({ passed }) => passed === outcome).length;
  const checked = checks.filter((one) => one.checked).length;
  return [
    ...findings.flat(),
    `Checked ${counted(checked, 'question')}: ${findings.length} to look at.`,
    `Keys: ${keys(true)} supported, ${keys(false)} disputed, ${keys(null)} not checked.`,
    ...(checked < items.length
      ? [
          `Not checked: ${counted(items.length - checked, 'question')} of other kinds than single choice.`,
        ]
      : []),
  ].join('\n');
}
