// Every reader hands its questions here, so that one set of rules decides what comes through.
import type { Bank, BankItem, Omission } from '../../domain/bank.js';
import { imagesOf } from '../../domain/images.js';
import { Problem } from '../../domain/problem.js';
import { MAX_OPTIONS } from '../../domain/sizes.js';
import { counted, optionLetter } from '../../domain/wording.js';
import { readText, shortened, type SourceText } from './text/read-text.js';
import { oneLine } from './writer.js';

export const MAX_QUESTIONS = 50_000;
export const TOO_MANY = `A bank can hold ${counted(MAX_QUESTIONS, 'question')}. Split it.`;

/** A passage or a comment that many questions share is copied into each. */
const MAX_CHARACTERS = 100_000_000;
const TOO_MUCH_TEXT = `Its questions come to over ${counted(MAX_CHARACTERS, 'character')}. Split it.`;

export interface Located {
  /** Empty if the file gives none. */
  name: string | number;
  place: string;
}

export interface ParsedOption {
  text: SourceText[];
  /** The share of the mark that choosing it earns. */
  credit: number;
  feedback: SourceText[];
}

/** A question with one choice to make, as its file has it. Each text may be in several parts. */
export interface ParsedQuestion extends Located {
  stem: SourceText[];
  options: ParsedOption[];
  explanation: SourceText[];
  concept: string;
  /** What the reader saw, and has no place for. */
  notes?: string[];
}

const letters = (places: number[]): string =>
  new Intl.ListFormat('en-GB').format(places.map(optionLetter));

/** Why the options' credit is not that of a question with one right answer. */
function keyFault(options: ParsedOption[]): string | null {
  const where = (test: (credit: number) => boolean): number[] =>
    options.flatMap(({ credit }, place) => (test(credit) ? place : []));
  const right = where((credit) => credit >= 1);
  const partly = where((credit) => credit > 0 && credit < 1);
  if (right.length > 1) return `It has more than one right option: ${letters(right)}.`;
  if (partly.length > 0) {
    return `It gives partial credit for ${letters(partly)}, and Itemwise marks right or wrong.`;
  }
  return right.length === 0 ? 'No option is marked as right.' : null;
}

export class Intake {
  readonly bank: Bank;
  readonly leftOut: Omission[] = [];
  private seen = 0;
  private characters = 0;
  private readonly uses = new Map<string | number, number>();

  constructor(title: string) {
    this.bank = { title, items: [], images: new Map() };
  }

  /** Lists a question that does not come through. */
  refuse({ name, place }: Located, reason: string): void {
    this.leftOut.push({ name: this.labelOf(name, this.count()), place, reason, kept: false });
  }

  refuseType(question: Located, type: string): void {
    const only = 'Only single-answer multiple choice and true/false are read.';
    this.refuse(question, `Its type is ${shortened(type)}. ${only}`);
  }

  add(found: ParsedQuestion): void {
    const notes = new Set(found.notes);
    const images = new Map<string, Uint8Array>();
    const item = this.convert(found, notes, images);
    if (typeof item === 'string') {
      const opening = found.stem[0]?.text.slice(0, 500).replace(/<[^<>]*>?/g, ' ') ?? '';
      return this.refuse({ ...found, name: found.name || oneLine(opening) }, item);
    }
    const number = this.count();
    // Canvas titles every question "Question" until someone renames it.
    const uses = (this.uses.get(found.name) ?? 0) + 1;
    this.uses.set(found.name, uses);
    const unique = uses > 1 ? `${found.name} (${uses})` : found.name;
    this.bank.items.push({ ...item, id: found.name === '' ? number : unique });
    for (const { name } of imagesOf(item)) {
      if (images.has(name)) this.bank.images.set(name, images.get(name)!);
    }
    const name = this.labelOf(found.name && unique, number);
    for (const reason of notes) this.leftOut.push({ name, place: found.place, reason, kept: true });
  }

  private labelOf(name: Located['name'], number: number): string {
    return name === '' ? `Question ${number}` : shortened(String(name));
  }

  private count(): number {
    if (++this.seen <= MAX_QUESTIONS) return this.seen;
    throw new Problem('too-large', TOO_MANY);
  }

  /** The item, or why there is none. */
  private convert(
    found: ParsedQuestion,
    notes: Set<string>,
    images: Bank['images'],
  ): BankItem | string {
    if (found.options.length > MAX_OPTIONS) return `It has more than ${MAX_OPTIONS} options.`;
    let fault = keyFault(found.options);
    if (fault) return fault;
    const read = (parts: SourceText[], lose: (what: string) => void): string => {
      for (const { text } of parts) this.characters += text.length;
      if (this.characters > MAX_CHARACTERS) throw new Problem('too-large', TOO_MUCH_TEXT);
      return readText(parts, images, { lose, note: (change) => notes.add(change) });
    };
    const needed = (parts: SourceText[], where: string): string =>
      read(parts, (what) => (fault ??= `${where} holds ${what}.`));
    const feedback = (parts: SourceText[]): string =>
      read(parts, (what) => notes.add(`Its feedback held ${what}.`));

    const stem = needed(found.stem, 'Its stem');
    const options = found.options.flatMap(({ text: parts, credit, ...option }, place) => {
      const label = `Option ${optionLetter(place)}`;
      const text = needed(parts, label);
      if (credit < 0) notes.add('Wrong options lost marks. Here they earn nothing.');
      if (text) return { text, right: credit >= 1, rationale: feedback(option.feedback) };
      if (credit >= 1) fault ??= `${label}, the right one, is blank.`;
      notes.add(`${label} was blank.`);
      return [];
    });
    if (stem === '') fault ??= 'Its stem is blank.';
    if (options.length < 2) fault ??= 'It has fewer than 2 options.';
    return (
      fault ?? {
        id: found.name,
        stem,
        options: options.map(({ text }) => text),
        answer: options.findIndex(({ right }) => right),
        explanation: feedback(found.explanation),
        rationales: options.map(({ rationale }) => rationale),
        concept: found.concept.trim(),
      }
    );
  }
}
