import { RowFault } from '../tables/grid.js';
import type { Column } from '../tables/named-columns.js';
import { holdsAnswer, optionId } from './cells.js';
import { regather, type ResultRow, type ResultTable, type Question } from './results.js';

/** A sheet's key rows, and which version of the test each of its students sat. */
export class Versions {
  private readonly keys = new Map<string, Map<Question, string>>();
  private readonly sat = new Map<ResultRow, string>();

  constructor(private readonly column: Column | undefined) {}

  get hasKeys(): boolean {
    return this.keys.size > 0;
  }

  on(cells: string[]): string {
    return this.column ? optionId(cells[this.column.place] ?? '') : '';
  }

  addAttempt(cells: string[], attempt: ResultRow): void {
    if (this.column) this.sat.set(attempt, this.on(cells));
  }

  addKey(cells: string[], question: Question, key: string): void {
    if (key === '') return;
    const keys = this.keys.get(this.on(cells)) ?? new Map<Question, string>();
    this.keys.set(this.on(cells), keys);
    const above = keys.get(question) ?? key;
    keys.set(question, above);
    if (optionId(above) === optionId(key)) return;
    throw new RowFault(
      `"${question.id}" has the key "${key}" here and "${above}" above. Keep one, or give each key and student a version in a "Version" column.`,
    );
  }

  /** A column may be another question in each version, so each has items of its own. */
  applyKeys(file: ResultTable): void {
    const attempts = answering(file);
    if (attempts.length === 0) return;
    const used = this.among(attempts);
    const only = used.length > 1 ? undefined : this.keysOfOnly(used[0]!);
    if (only) {
      for (const [question, key] of only) question.key = key;
      return;
    }
    const unkeyed = attempts.find((attempt) => !this.keys.has(this.of(attempt)));
    if (unkeyed) {
      throw new RowFault(
        `its "${this.column!.heading}" is "${this.of(unkeyed)}", which has no key of its own. Add a "Key" row for each version, or remove the column if all have one key.`,
        unkeyed.rowNumber,
      );
    }
    file.questions.clear();
    regather(file, (question, attempt) => {
      const version = this.keys.has(this.of(attempt)) ? this.of(attempt) : used[0]!;
      const { id, points, concept } = question;
      const key = this.keys.get(version)!.get(question);
      return file.question(`${id} (${version})`, { points, concept, key });
    });
    file.remarks.rules.push(
      'Each version was marked by its own key, and its questions are analysed as separate items.',
    );
  }

  noteOnMarks(file: ResultTable): void {
    if (this.among(answering(file)).length < 2) return;
    file.remarks.rules.push(
      `"${this.column!.heading}" varies, but each column was taken as one question. If versions order their questions differently, put each in a file of its own.`,
    );
  }

  private of(attempt: ResultRow): string {
    return this.sat.get(attempt) ?? '';
  }

  private among(attempts: ResultRow[]): string[] {
    return [...new Set(attempts.map((attempt) => this.of(attempt)))];
  }

  /** Where all sat one version, either they or the key may leave it unsaid. */
  private keysOfOnly(version: string): Map<Question, string> | undefined {
    const [first = new Map<Question, string>(), second] = this.keys.values();
    const isUnsaid = version === '' || this.keys.has('') || !this.hasKeys;
    return this.keys.get(version) ?? (isUnsaid && !second ? first : undefined);
  }
}

/** An absent student has no version. */
const answering = ({ attempts }: ResultTable): ResultRow[] =>
  attempts.filter(({ answers }) => answers.some(({ spelling }) => holdsAnswer(spelling!)));
