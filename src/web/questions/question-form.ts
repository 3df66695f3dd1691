// Between a question of any kind and the editor's form.
import { z } from 'zod';
import { LONGEST_CONCEPT, type Item } from '../../domain/item.js';
import { KIND_NAMES, type KindName } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { newPartId, questionTexts, type Question, type Stimulus } from '../../domain/question.js';
import { MAX_TEXT_LENGTH } from '../../domain/sizes.js';
import { counted } from '../../domain/wording.js';
import type { TypedItem } from '../../workflows/questions/edit.js';
import { blankOr, textField, typedValues, wholeNumberField } from '../fields.js';
import { parseForm } from '../route.js';
import { isTicked, one, tick, type Form } from './forms/form.js';
import { formOf } from './forms/index.js';
import { isPlain, textMode } from './typed-text.js';

export const MOST_POINTS = 1000;
const MOST_ROWS = 200;
const POINTS = `Marks must be a number from 0 to ${MOST_POINTS}.`;

export const pointsField = z.coerce.number(POINTS).min(0, POINTS).max(MOST_POINTS, POINTS);

const commonFields = z.object({
  points: pointsField,
  concept: textField('The concept', LONGEST_CONCEPT),
  judgedDifficulty: blankOr(wholeNumberField('The difficulty', 1, 10)),
});

/** What was posted. It is kept whole, so that a refused form can be shown again. */
export function formIn(body: unknown): Form {
  const tidy = (text: string): string => text.replaceAll('\r\n', '\n').trim();
  return Object.fromEntries(
    Object.entries(typedValues(body)).map(([name, value]) => [
      name,
      [value].flat().slice(0, MOST_ROWS).map(tidy),
    ]),
  );
}

export function formFor(item: Item, points: number): Form {
  const usesMarkdown = !questionTexts(item).every(isPlain);
  const texts = textMode(usesMarkdown, []);
  return {
    ...formOf(item.kind).toForm(item, texts),
    kind: [item.kind],
    version: [String(item.version)],
    markdown: tick(usesMarkdown),
    stimulus: [texts.shown(item.stimulus?.text ?? '')],
    stem: [texts.shown(item.stem)],
    explanation: [texts.shown(item.feedback.explanation)],
    points: [String(points)],
    keepOrder: tick(item.keepOrder),
    concept: [item.tags.concept],
    judgedDifficulty: [String(item.tags.judgedDifficulty ?? '')],
  };
}

export const kindIn = (form: Form): KindName =>
  parseForm(z.enum(KIND_NAMES, 'Choose a kind of question.'), form.kind?.[0] ?? KIND_NAMES[0]);

/** `others` are the stimuli of the quiz's other questions, one of which it may share. */
export function questionIn(form: Form, before: Question | null, others: Stimulus[]): TypedItem {
  if (
    Object.values(form)
      .flat()
      .some(({ length }) => length > MAX_TEXT_LENGTH)
  )
    throw new Problem('invalid', `A box holds at most ${counted(MAX_TEXT_LENGTH, 'character')}.`);
  const kind = before?.kind ?? kindIn(form);
  const texts = textMode(isTicked(form, 'markdown'), before ? questionTexts(before) : []);
  const text = (name: string): string => texts.stored(one(form, name));
  const { points, ...tags } = parseForm(commonFields, {
    points: one(form, 'points') || 1,
    concept: one(form, 'concept'),
    judgedDifficulty: one(form, 'judgedDifficulty'),
  });
  const { body, key, rationales = {} } = formOf(kind).fromForm(form, texts, before);
  const own = text('stimulus')
    ? { id: before?.stimulus?.id ?? newPartId(), text: text('stimulus') }
    : null;
  const question = {
    kind,
    stimulus: others.find(({ id }) => id === one(form, 'shared')) ?? own,
    stem: text('stem'),
    body,
    key,
    feedback: { explanation: text('explanation'), rationales },
    points,
    keepOrder: isTicked(form, 'keepOrder'),
  };
  return { question, tags };
}

/** The inputs of the kind's `edit` partial: each field's text, and each list's rows. */
export function valuesOf(form: Form, kind: KindName): object {
  const { rows, wanted } = formOf(kind);
  const lists = Object.entries(rows).map(([list, { fields, ticks = [], least }]) => {
    const sent = Math.max(...fields.map((name) => form[name]?.length ?? 0)) || least;
    const count = Math.max(
      sent + Number(one(form, 'more') === list),
      wanted?.(one(form, 'stem'))[list] ?? 0,
    );
    const rowAt = (_: unknown, at: number): object => ({
      ...Object.fromEntries(fields.map((name) => [name, form[name]?.[at] ?? ''])),
      ...Object.fromEntries(ticks.map((name) => [name, isTicked(form, name, at)])),
    });
    return [list, Array.from({ length: Math.min(count, MOST_ROWS) }, rowAt)] as const;
  });
  const first = Object.keys(form).map((name) => [name, one(form, name)] as const);
  return { ...Object.fromEntries(first), ...Object.fromEntries(lists), kind };
}
