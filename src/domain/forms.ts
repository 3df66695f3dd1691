// A form is a quiz that stands in for another. Students open the original's assignment, and their
// grade goes to its column. Each form has its own questions, regrades, release and report.
import { createHash } from 'node:crypto';
import type { Attempt } from './attempt.js';

/** A make-up has its own dates and named students. Version B shares the original's settings and class. */
export type FormRole = 'make-up' | 'version';

export interface FormRef {
  quizId: string;
  role: FormRole;
}

/** A student who was named for a make-up. Null once that has been taken back. */
export interface Sitter {
  personId: string;
  quizId: string | null;
}

export interface Forms {
  id: string;
  /** The quiz that this is a form of. The fields below are the original's alone. */
  formOf: FormRef | null;
  forms: FormRef[];
  sitters: Sitter[];
  /** About half the class gets version B. */
  dealsVersions: boolean;
}

export const originalIdOf = ({ id, formOf }: Pick<Forms, 'id' | 'formOf'>): string =>
  formOf?.quizId ?? id;

export const versionOf = ({ forms }: Forms): string | undefined =>
  forms.find(({ role }) => role === 'version')?.quizId;

/** The quiz, and its other version if it has one. */
export function versionIdsOf(quiz: Forms): string[] {
  const other = quiz.formOf?.role === 'version' ? quiz.formOf.quizId : versionOf(quiz);
  return other ? [quiz.id, other] : [quiz.id];
}

/** The original's own, and those of its forms. */
export const formIdsOf = ({ id, forms }: Forms): string[] => [
  id,
  ...forms.map(({ quizId }) => quizId),
];

const fallsToVersionB = (original: Forms, personId: string): boolean =>
  createHash('sha256').update(`${original.id} ${personId}`).digest()[0]! % 2 === 1;

const sitterIn = ({ sitters }: Forms, personId: string): Sitter | undefined =>
  sitters.find((sitter) => sitter.personId === personId);

/** False for a student who can never have had any form but the original. */
export const mayHaveOtherForm = (original: Forms, personId: string): boolean =>
  sitterIn(original, personId) !== undefined ||
  (versionOf(original) !== undefined && fallsToVersionB(original, personId));

type Sat = Pick<Attempt, 'quizId' | 'startedAt' | 'submittedAt' | 'firstSubmittedAt'>;

const lastOf = (attempts: Sat[]): Sat | undefined =>
  attempts.toSorted((one, other) => +one.startedAt - +other.startedAt).at(-1);

/** The id of the form that a student gets, given their attempts at all forms on one assignment. */
export function formToSit(original: Forms, personId: string, attempts: Sat[]): string {
  const isDealt = original.dealsVersions && fallsToVersionB(original, personId);
  return (
    attempts.find(({ submittedAt }) => submittedAt === null)?.quizId ??
    sitterIn(original, personId)?.quizId ??
    lastOf(attempts)?.quizId ??
    (isDealt ? versionOf(original) : undefined) ??
    original.id
  );
}

/** The id of the form that gives their grade: the last that they began and have handed in. */
export const formThatCounts = (original: Pick<Forms, 'id'>, attempts: Sat[]): string =>
  lastOf(attempts.filter((one) => one.submittedAt ?? one.firstSubmittedAt))?.quizId ?? original.id;
