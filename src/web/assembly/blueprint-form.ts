// A blueprint as the fields of a form, and back.
import { z } from 'zod';
import {
  ANY,
  cellInWords,
  cellKey,
  isWholeObjective,
  KIND_GROUPS,
  MOST_LINES,
  quotasOf,
  type Blueprint,
  type Cell,
  type Line,
} from '../../domain/blueprint.js';
import { groupBy } from '../../domain/grouping.js';
import { LEVELS } from '../../domain/item.js';
import type { Objective } from '../../domain/objectives.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { range, sum } from '../../psychometrics/arithmetic.js';
import { MOST_QUESTIONS } from '../../workflows/quizzes/entries.js';
import { blankOr, checkbox, textField, typedValues, wholeNumberField } from '../fields.js';
import type { FormValues, ValuesOf } from '../forms/stale.js';
import { parseForm } from '../route.js';

const SPARE_LINES = 3;
const MARKS = 'Marks must be a number from 1 to 1000.';

const headForm = z.object({
  questions: wholeNumberField('The number of questions', 1, MOST_QUESTIONS),
  marks: blankOr(z.coerce.number(MARKS).min(1, MARKS).max(1000, MARKS)),
  words: textField('The search', 200),
  borrows: checkbox,
  hardestFirst: checkbox,
});

const amountText = ({ amount, isShare }: Line): string => `${amount}${isShare ? '%' : ''}`;

/** The rows below the objectives, with some to spare. */
const furtherLines = ({ lines }: Blueprint): (Line | null)[] =>
  [...lines.filter((one) => !isWholeObjective(one)), ...range(SPARE_LINES).map(() => null)].slice(
    0,
    MOST_LINES,
  );

/** By the names of the form's fields. */
export function blueprintValues(blueprint: Blueprint, objectives: Objective[]): FormValues {
  const { questions, marks, words, borrows, hardestFirst, lines } = blueprint;
  const values: FormValues = { questions, marks, words, borrows, hardestFirst };
  for (const { id } of objectives) {
    const line = lines.find((one) => isWholeObjective(one) && one.objectiveId === id);
    values[`objective-${id}`] = line && amountText(line);
  }
  furtherLines(blueprint).forEach((line, at) => {
    values[`amount-${at}`] = line && amountText(line);
    values[`kinds-${at}`] = line?.kinds.join();
    values[`level-${at}`] = line?.level;
    values[`within-${at}`] = line?.objectiveId;
  });
  return values;
}

export interface BlueprintFields {
  values: ValuesOf<'questions' | 'marks' | 'words' | 'borrows' | 'hardestFirst'>;
  objectives: (Objective & { amount: FormValues[string]; inBank: number | null })[];
  lines: { at: number; amount: string; kinds: string; level: string; within: string }[];
  kindGroups: { value: string; label: string }[];
  levels: readonly string[];
  hasOtherCourses: boolean;
}

/** The inputs of the `blueprint-fields` partial. */
export function blueprintFields(
  blueprint: Blueprint,
  objectives: Objective[],
  { hasOtherCourses, inBank }: { hasOtherCourses: boolean; inBank?: (id: string) => number },
): BlueprintFields {
  const values = blueprintValues(blueprint, objectives);
  const shown = (name: string, at: number): string => String(values[`${name}-${at}`] ?? '');
  return {
    values,
    hasOtherCourses: hasOtherCourses || blueprint.borrows,
    objectives: objectives.map((objective) => ({
      ...objective,
      amount: values[`objective-${objective.id}`],
      inBank: inBank?.(objective.id) ?? null,
    })),
    lines: furtherLines(blueprint).map((_, at) => ({
      at,
      amount: shown('amount', at),
      kinds: shown('kinds', at),
      level: shown('level', at),
      within: shown('within', at),
    })),
    kindGroups: KIND_GROUPS.map(({ label, kinds }) => ({ label, value: kinds.join() })),
    levels: LEVELS,
  };
}

const AMOUNT = /^(?:(\d{1,3})|(\d{1,3}(?:[.,]\d{1,3})?) ?%)$/;
const GONE = "The course's objectives changed after you opened this page. Check the blueprint.";

function linesIn(body: unknown, objectives: Objective[]): Line[] {
  const typed = typedValues(body);
  const sent = (name: string): string => String(typed[name] ?? '').trim();
  const wholes = Object.keys(typed)
    .filter((name) => name.startsWith('objective-'))
    .map((name) => ({ text: sent(name), cell: { ...ANY, objectiveId: name.slice(10) } }));
  const further = range(MOST_LINES).map((at) => {
    const cell: Cell = {
      objectiveId: sent(`within-${at}`) || null,
      kinds: KIND_GROUPS.find(({ kinds }) => kinds.join() === sent(`kinds-${at}`))?.kinds ?? [],
      level: LEVELS.find((level) => level === sent(`level-${at}`)) ?? null,
    };
    const text = sent(`amount-${at}`);
    if (text !== '' && cellKey(cell) === cellKey(ANY))
      throw new Problem('invalid', `Line ${at + 1} needs a kind, a level or an objective.`);
    return { text, cell };
  });
  return [...wholes, ...further]
    .filter(({ text }) => text !== '')
    .map(({ text, cell }) => {
      if (cell.objectiveId !== null && !objectives.some(({ id }) => id === cell.objectiveId))
        throw new Problem('conflict', GONE);
      const [, count, share] = AMOUNT.exec(text) ?? [];
      const amount = Number((count ?? share)?.replace(',', '.'));
      if (amount <= (share ? 100 : MOST_QUESTIONS)) return { ...cell, amount, isShare: !!share };
      throw new Problem(
        'invalid',
        `For “${cellInWords(cell, objectives)}”, give a number of questions or a percentage, such as 6 or 20%.`,
      );
    });
}

/** The commonest contradictions, by name. The solver finds any other. */
function checkLines(blueprint: Blueprint, objectives: Objective[]): void {
  const { questions, lines } = blueprint;
  const twice = [...groupBy(lines, cellKey).values()].find(({ length }) => length > 1);
  if (twice)
    throw new Problem('invalid', `“${cellInWords(twice[0], objectives)}” has two lines. Keep one.`);
  const quotas = quotasOf(blueprint);
  const wholes = quotas.filter(isWholeObjective);
  const asked = sum(wholes.map(({ count }) => count));
  const over = quotas.find(({ count }) => count > questions);
  if (!over && asked <= questions) return;
  const what = over ? `“${cellInWords(over, objectives)}” asks` : 'The objectives ask';
  throw new Problem(
    'invalid',
    `${what} for ${counted(over?.count ?? asked, 'question')}, and the exam has ${questions}.`,
  );
}

export function blueprintIn(body: unknown, objectives: Objective[]): Blueprint {
  const blueprint = { ...parseForm(headForm, body), lines: linesIn(body, objectives), short: [] };
  checkLines(blueprint, objectives);
  return blueprint;
}
