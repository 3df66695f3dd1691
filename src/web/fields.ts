import { DateTime } from 'luxon';
import { z } from 'zod';

/** A browser sends a checkbox only when it is ticked. */
export const checkbox = z
  .string()
  .optional()
  .transform((value) => value !== undefined);

/** A name that a form may send once, many times or not at all. */
export const repeated = z
  .union([z.string().transform((value) => [value]), z.array(z.string())])
  .default([]);

export function textField(label: string, most: number): z.ZodType<string> {
  return z
    .string()
    .default('')
    .transform((text) => text.replaceAll('\r\n', '\n').trim())
    .refine((text) => text.length <= most, `${label} can have at most ${most} characters.`);
}

export function requiredText(label: string, most: number): z.ZodType<string> {
  return textField(label, most).refine((text) => text !== '', `${label} cannot be empty.`);
}

export const LONGEST_QUIZ_TITLE = 200;
export const quizTitleField = requiredText('The title', LONGEST_QUIZ_TITLE);

export function wholeNumberField(label: string, least: number, most: number): z.ZodType<number> {
  const message = `${label} must be a whole number from ${least} to ${most}.`;
  return z.coerce.number(message).int(message).min(least, message).max(most, message);
}

/** A field that may be left blank. */
export function blankOr<T>(field: z.ZodType<T>): z.ZodType<T | null> {
  return z.preprocess((value) => (value === '' ? null : (value ?? null)), field.nullable());
}

/** A `datetime-local` input, read in the course's time zone. */
export function timeField(label: string, zone: string): z.ZodType<Date | null> {
  return blankOr(
    z
      .string()
      .transform((text) => DateTime.fromISO(text, { zone }))
      .refine((time) => time.isValid && time.year < 10_000, `${label} is not a date and time.`)
      .transform((time) => time.toJSDate()),
  );
}

/** The value for such an input. */
export function timeInput(date: Date | null, zone: string): string {
  return date ? DateTime.fromJSDate(date, { zone }).toFormat("yyyy-MM-dd'T'HH:mm") : '';
}

const typedForm = z.record(z.string(), z.union([z.string(), z.array(z.string())])).catch({});

/** The text that was posted, to fill a refused form in again. */
export const typedValues = (body: unknown): Record<string, string | string[]> =>
  typedForm.parse(body);
