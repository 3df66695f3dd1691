import type { XmlElement } from '../../../archives/xml.js';
import type { CalculatedKey } from '../../../domain/kinds/calculated.js';
import { isRight } from '../forms.js';
import { respelled, variableNames, type Spellings } from '../formulas.js';
import type { ParsedQuestion } from '../intake.js';
import { LeftOut } from '../left-out.js';
import { decodeEntities } from '../text/entities.js';
import type { SourceText } from '../text/read-text.js';
import { feedbackOn } from './answers.js';
import { settingOf, wordsIn, type MoodleQuestion } from './elements.js';

/** PHP's functions that ours are not. */
const FROM_PHP: Spellings = {
  pi: 'pi',
  deg2rad: '(($1) * pi / 180)',
  rad2deg: '(($1) * 180 / pi)',
  expm1: '(exp($1) - 1)',
  log1p: 'log(1 + ($1))',
  fmod: '(sign($1) * (abs($1) mod abs($2)))',
};

const WILDCARD = /\{(\p{L}[\p{L}\d_ -]{0,60})\}/gu;
const SUM_IN_TEXT = /\{=((?:[^{}]|\{[^{}]{1,61}\}){1,500})\}/g;

/** Moodle draws from stored sets of numbers, which an author may have typed in outside of the range. */
function variableOf(
  dataset: XmlElement,
  name: string,
  notes: string[],
): CalculatedKey['variables'][number] {
  const [min, max, decimals] = ['minimum', 'maximum', 'decimals'].map((field) =>
    Number(wordsIn(dataset.child(field))),
  ) as [number, number, number];
  const values = dataset.find(/^value$/).map(({ text }) => Number(text));
  if (values.every((value) => value >= min && value <= max)) return { name, min, max, decimals };
  notes.push(
    `The numbers stored for “${name}” were outside its range, which now runs from the least to the greatest.`,
  );
  const sorted = values.toSorted((one, other) => one - other);
  return { name, min: sorted[0]!, max: sorted.at(-1)!, decimals };
}

export function readCalculated(question: MoodleQuestion, isChoice: boolean): ParsedQuestion {
  const { element } = question;
  const { unit, notes } = question.unit();
  const datasets = element.find(/^dataset_definition$/);
  const names = variableNames(datasets.map((dataset) => wordsIn(dataset.child('name'))));
  const variables = datasets.map((dataset) =>
    variableOf(dataset, names.get(wordsIn(dataset.child('name')))!, notes),
  );
  if (Number(settingOf(element, 'synchronize')) > 0)
    notes.push('It shared its numbers with other questions. Here it draws its own.');

  const named = (text: string, spell: (name: string) => string): string =>
    text.replace(WILDCARD, (whole, name: string) =>
      names.has(name) ? spell(names.get(name)!) : whole,
    );
  const formulaIn = (php: string): string =>
    respelled(named(decodeEntities(php), (name) => name).replaceAll('**', '^'), FROM_PHP);
  // In feedback, a sum is shown with its numbers in place of being worked out.
  const shown = (parts: SourceText[]): SourceText[] =>
    parts.map((part) => ({
      ...part,
      text: named(part.text.replace(SUM_IN_TEXT, '($1)'), (name) => `{{${name}}}`),
    }));
  if (question.stem.text.includes('{='))
    throw new LeftOut('Its text works out a formula, as {=…}. Here it can show only variables.');

  const answers = question.typedAnswers();
  const right = answers.findIndex(isRight);
  if (right < 0) throw new LeftOut('No answer earns the whole mark.');
  if (answers.filter(({ credit }) => credit > 0).length > 1)
    notes.push('Only its first right formula earns anything here.');
  const rightElement = element.children('answer')[right]!;
  const type = settingOf(rightElement, 'tolerancetype');
  if (type === '3') notes.push('Its geometric tolerance is now a relative one.');
  const tolerance = {
    amount: Math.abs(Number(answers[right]!.tolerance)) || 0,
    relative: type !== '2',
  };
  const feedback = feedbackOn(answers);
  const explanation = [...feedback.explanation, ...question.text(element.child('generalfeedback'))];
  if (explanation.some(({ text }) => text.includes('{=')))
    notes.push('A formula in its feedback is shown, and not worked out.');
  const common = {
    kind: 'calculated' as const,
    ...{
      stem: shown([question.stem]),
      explanation: shown(explanation),
      notes: [...notes, ...feedback.notes],
    },
    ...{ variables, constraints: [], tolerance },
  };
  if (!isChoice) return { ...common, unit, formula: formulaIn(answers[right]!.text), options: [] };

  const options = answers.map(({ text }) =>
    /^\{=(.{1,500})\}([^{}]*)$/s.exec(text.replace(/<\/?(?:p|span|br)\b[^<>]*>/g, '').trim()),
  );
  const units = new Set(options.map((option) => option?.[2]!.trim()));
  const [shared] = units;
  if (units.size > 1 || shared === undefined || shared.includes('<'))
    throw new LeftOut('Its options are not each one formula, with the same unit.');
  const formulas = options.map((option) => formulaIn(option![1]!));
  return {
    ...common,
    unit: decodeEntities(shared).trim(),
    formula: formulas[right]!,
    options: formulas,
  };
}
