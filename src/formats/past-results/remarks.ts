import { counted } from '../../domain/wording.js';

const MOST_NAMED = 8;

export interface LeftOut {
  what: 'row' | 'attempt' | 'question' | 'column' | 'answer';
  reason: string;
  count: number;
  /** The first few: rows by their number, the rest by heading. Never a student. */
  first: string[];
}

/** What a reader must tell the person whose file it is. */
export class Remarks {
  /** How doubtful cells were read. */
  readonly rules: string[] = [];
  private readonly byReason = new Map<string, LeftOut>();

  leaveOut(what: LeftOut['what'], reason: string, where: string | number): void {
    const entry = this.byReason.get(reason) ?? { what, reason, count: 0, first: [] };
    this.byReason.set(reason, entry);
    entry.count++;
    const name = String(where).slice(0, 60);
    if (entry.first.length < MOST_NAMED && !entry.first.includes(name)) entry.first.push(name);
  }

  get leftOut(): LeftOut[] {
    return [...this.byReason.values()];
  }
}

export function firstFew(names: string[], count = names.length): string {
  const named = names.slice(0, MOST_NAMED);
  return named.join(', ') + (count > named.length ? ', …' : '');
}

/** "Left out 2 rows (4, 9): the attempt was not finished." */
export function describeLeftOut({ what, count, first, reason }: LeftOut): string {
  const lead = { attempt: count === 1 ? 'row ' : 'rows ', answer: 'to ' }[what as string] ?? '';
  const all = what === 'answer' && first.length < MOST_NAMED ? first.length : count;
  return `Left out ${counted(count, what)} (${lead}${firstFew(first, all)}): ${reason}.`;
}
