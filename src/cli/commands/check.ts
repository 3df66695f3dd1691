import { Command } from 'commander';
import type { ItemCheck } from '../../authoring/check-items.js';
import type { BankItem } from '../../domain/bank.js';
import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { counted, optionLetter } from '../../domain/wording.js';
import { jsonOption } from '../options.js';

const UNCHECKED: ItemCheck = {
  flaws: [],
  suggestedAnswer: null,
  evidence: null,
  closeness: [],
  verdicts: [],
};

export const checkCommand = new Command('check')
  .description("find flaws in a bank's questions, and get a second opinion on each key")
  .argument('<bank>', 'a question bank in any format that convert reads')
  .option('--materials <folder>', 'the course files to check the keys against')
  .addOption(jsonOption)
  .action(async (file: string, { materials, json }: { materials?: string; json?: boolean }) => {
    const { readBankFile } = await import('../read-bank.js');
    const { readMaterials } = await import('../read-materials.js');
    const { createChecker } = await import('../../authoring/check-items.js');
    const { asChoice } = await import('../../domain/choice-question.js');
    const { bank, leftOut } = await readBankFile(file);
    const choices = bank.items.flatMap((item) => {
      const choice = asChoice(item);
      return choice ? { ...choice, item } : [];
    });
    const checks = createChecker(materials ? await readMaterials(materials) : [])(choices);
    const checkOf = new Map(choices.map(({ item }, at) => [item, checks[at]!]));
    const items = bank.items.map((item) => ({
      id: item.id,
      kind: item.kind,
      points: item.points,
      checked: checkOf.has(item),
      ...(checkOf.get(item) ?? UNCHECKED),
      // No predictor of difficulty has beaten the mean: see docs/answerer.md.
      predictedCorrect: null,
    }));
    if (json) return console.log(JSON.stringify({ items, leftOut }, null, 2));
    console.log(report(choices, checks, Boolean(materials)));
    const others = bank.items.length - choices.length;
    if (others > 0)
      console.log(`Not checked: ${counted(others, 'question')} of other kinds than single choice.`);
  });

function report(
  questions: (ChoiceQuestion & { item: BankItem })[],
  checks: ItemCheck[],
  hasMaterials: boolean,
): string {
  const findings = questions.flatMap(({ item: { id }, stem, answer }, position) => {
    const failed = checks[position]?.verdicts.filter(({ passed }) => !passed) ?? [];
    const lines = failed.map(({ check, message }) => `  ${check}: ${message}`);
    return lines.length > 0 ? [[`${id}: ${stem} (key ${optionLetter(answer)})`, ...lines, '']] : [];
  });
  const answered = checks.filter(({ suggestedAnswer }) => suggestedAnswer !== null).length;
  const agreed = questions.filter(
    ({ answer }, at) => checks[at]?.suggestedAnswer === answer,
  ).length;
  return [
    ...findings.flat(),
    `Checked ${counted(questions.length, 'question')}: ${findings.length} to look at.`,
    hasMaterials
      ? `The materials had evidence on ${answered}, and pointed to the key of ${agreed}.`
      : 'Add --materials <folder> for a second opinion on each key.',
  ].join('\n');
}
