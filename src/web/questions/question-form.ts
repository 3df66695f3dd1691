// Between a question of any kind and the editor's form.
import { z } from 'zod';
import { LEVELS, LONGEST_CONCEPT, NO_TAGS, type Item, type Tags } from '../../domain/item.js';
import { KIND_NAMES, type KindName } from '../../domain/kinds/index.js';
import { ID } from '../../domain/kinds/kind.js';
import { Problem } from '../../domain/problem.js';
import { newPartId, questionTexts, type Question, type Stimulus } from '../../domain/question.js';
import { MAX_TEXT_LENGTH } from '../../domain/sizes.js';
import { counted } from '../../domain/wording.js';
import type { TypedItem } from '../../workflows/questions/edit.js';
import { blankOr, textField, typedValues, wholeNumberField } from '../fields.js';
import { parseForm } from '../route.js';
import type { EditorRow, EditorValues, Field } from './forms/fields.js';
import { isTicked, one, tick, type Form } from './forms/form.js';
import { formOf } from './forms/index.js';
import { isPlain, textMode } from './typed-text.js';

export const MOST_POINTS = 1000;
const MOST_ROWS = 200;
const POINTS = `Marks must be a number from 0 to ${MOST_POINTS}.`;

export const pointsField = z.coerce.number(POINTS).min(0, POINTS).max(MOST_POINTS, POINTS);

export const LEVEL_NAMES: Record<(typeof LEVELS)[number], string> = {
  recall: 'Recall',
  apply: 'Apply',
  analyse: 'Analyse',
};
export const USE_NAMES: Record<Tags['use'], string> = { exam: 'Exams', practice: 'Practice' };

export const tagFields = z.object({
  concept: textField('The concept', LONGEST_CONCEPT),
  objectiveId: blankOr(z.string().regex(ID, 'Choose one of the objectives.')),
  level: blankOr(z.enum(LEVELS, 'Choose one of the levels.')),
  use: z.enum(['exam', 'practice'], 'Choose exams or practice.'),
  judgedDifficulty: blankOr(wholeNumberField('The difficulty', 1, 10)),
});
const TAG_NAMES = tagFields.keyof().options;

/** The tags as text, with a copy of what the form first showed. */
function tagsInForm(tags: Tags): Form {
  const texts = TAG_NAMES.map((name) => String(tags[name] ?? ''));
  return {
    ...Object.fromEntries(TAG_NAMES.map((name, at) => [name, [texts[at]!]])),
    tagsShown: [new URLSearchParams(TAG_NAMES.map((name, at) => [name, texts[at]!])).toString()],
  };
}

/** Only those that were changed, so that saving undoes no tag that was set in the bank meanwhile. */
function tagsIn(form: Form): Partial<Tags> {
  const shown = new URLSearchParams(one(form, 'tagsShown'));
  const changed = TAG_NAMES.filter((name) => name in form && one(form, name) !== shown.get(name));
  const tags = parseForm(tagFields, {
    use: NO_TAGS.use,
    ...Object.fromEntries(changed.map((name) => [name, one(form, name)])),
  });
  return Object.fromEntries(changed.map((name) => [name, tags[name]]));
}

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
    ...tagsInForm(item.tags),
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
  const text = (name: Field): string => texts.stored(one(form, name));
  const points = parseForm(pointsField, one(form, 'points') || 1);
  const tags = tagsIn(form);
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
export function valuesOf(form: Form, kind: KindName): EditorValues {
  const { rows, wanted } = formOf(kind);
  const lists = Object.entries(rows).map(([list, { fields, ticks = [], least }]) => {
    const sent = Math.max(...fields.map((name) => form[name]?.length ?? 0)) || least;
    const count = Math.max(
      sent + Number(one(form, 'more') === list),
      wanted?.(one(form, 'stem'))[list] ?? 0,
    );
    const rowAt = (_: unknown, at: number): EditorRow => ({
      ...Object.fromEntries(fields.map((name) => [name, form[name]?.[at] ?? ''])),
      ...Object.fromEntries(ticks.map((name) => [name, isTicked(form, name, at)])),
    });
    return [list, Array.from({ length: Math.min(count, MOST_ROWS) }, rowAt)] as const;
  });
  const first = Object.entries(form).map(([name, [value = '']]) => [name, value] as const);
  return { ...Object.fromEntries(first), ...Object.fromEntries(lists), kind };
}
