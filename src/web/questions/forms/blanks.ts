// The editor's form for blanks: a row for each gap, with its answers a line each.
import { isDeepStrictEqual } from 'node:util';
import { GAP_MARK, type Gap, type GapKey } from '../../../domain/kinds/blanks.js';
import { idsOf } from '../../../domain/kinds/kind.js';
import { spellTolerance } from '../../../domain/kinds/numeric.js';
import { naturalOrder } from '../../../domain/natural-order.js';
import { Problem } from '../../../domain/problem.js';
import { newPartId, type Question } from '../../../domain/question.js';
import type { RowField } from './fields.js';
import {
  filledRows,
  idKeeper,
  inEarlierOrder,
  linesOf,
  numberIn,
  toleranceIn,
  type KindForm,
  type Row,
} from './form.js';

const FIELDS: RowField[] = ['gapId', 'gapKind', 'gapAnswers', 'gapWrong', 'gapWeight'];

function rowOf({ id, options }: Gap, gapKey: GapKey): string[] {
  const right =
    gapKey.kind === 'single'
      ? options.filter((option) => gapKey.key.accepted.includes(option.id)).map(({ text }) => text)
      : gapKey.kind === 'text'
        ? gapKey.key.answers.flatMap(({ text, credit }) => (credit === 1 ? text : []))
        : gapKey.key.answers.flatMap(({ value, tolerance, credit }) =>
            credit === 1 ? `${value}${spellTolerance(tolerance)}` : [],
          );
  const wrong = options.map(({ text }) => text).filter((text) => !right.includes(text));
  return [id, gapKey.kind, right.join('\n'), wrong.join('\n'), String(gapKey.weight)];
}

function readGap({ at, get }: Row, id: string, before: Question<'blanks'> | null): [Gap, GapKey] {
  const [held, heldKey] = [before?.body.gaps.find((gap) => gap.id === id), before?.key.gaps[id]];
  // An imported gap can have part credit and patterns, which the row does not show.
  if (held && heldKey && isDeepStrictEqual(FIELDS.map(get), rowOf(held, heldKey)))
    return [held, heldKey];
  const right = linesOf(get('gapAnswers'));
  const weight = numberIn(get('gapWeight') || '1', `The weight of gap ${at + 1}`);
  if (weight <= 0) throw new Problem('invalid', `The weight of gap ${at + 1} must be above 0.`);
  if (get('gapKind') === 'single') {
    // In the order of the alphabet, so that the right one is not always first.
    const all = [...new Set([...right, ...linesOf(get('gapWrong'))])]
      .sort(naturalOrder.compare)
      .map((text) => ({
        id: held?.options.find((option) => option.text === text)?.id ?? newPartId(),
        text,
      }));
    const accepted = idsOf(all.filter(({ text }) => right.includes(text)));
    return [
      { id, kind: 'single', options: inEarlierOrder(all, before) },
      { kind: 'single', key: { accepted }, weight },
    ];
  }
  if (get('gapKind') === 'numeric') {
    const answers = right.map((line) => {
      const [value = '', tolerance = ''] = line.split(/±|\+\/?-/).map((part) => part.trim());
      return {
        value: numberIn(value, `The answer to gap ${at + 1}`),
        tolerance: toleranceIn(tolerance),
        credit: 1,
      };
    });
    return [
      { id, kind: 'numeric', options: [] },
      { kind: 'numeric', key: { answers }, weight },
    ];
  }
  const earlier = heldKey?.kind === 'text' ? heldKey.key : { answers: [], exact: false };
  const answers = [
    ...right.map((text) => ({
      ...earlier.answers.find((answer) => answer.text === text),
      text,
      credit: 1,
    })),
    ...earlier.answers.filter(({ text, credit }) => credit < 1 && !right.includes(text)),
  ];
  return [
    { id, kind: 'text', options: [] },
    { kind: 'text', key: { ...earlier, answers }, weight },
  ];
}

export const blanksForm: KindForm<'blanks'> = {
  rows: { gaps: { fields: FIELDS, least: 1 } },
  wanted: (stem) => ({
    gaps: Math.max(0, ...Array.from(stem.matchAll(GAP_MARK), ([, number]) => Number(number))),
  }),
  toForm({ body, key }) {
    const rows = body.gaps.map((gap) => rowOf(gap, key.gaps[gap.id]!));
    return Object.fromEntries(FIELDS.map((name, at) => [name, rows.map((row) => row[at]!)]));
  },
  fromForm(form, _texts, before) {
    const keep = idKeeper(before);
    const rows = filledRows(form, 'gapAnswers', 'gapWrong');
    const skipped = rows.findIndex((row, at) => row.at !== at);
    if (skipped >= 0) throw new Problem('invalid', `Give the answer to gap ${skipped + 1}.`);
    const gaps = rows.map((row) => readGap(row, keep(row.get('gapId')), before));
    return {
      body: { gaps: gaps.map(([gap]) => gap) },
      key: { gaps: Object.fromEntries(gaps.map(([{ id }, gapKey]) => [id, gapKey])) },
    };
  },
};
