// Every reader hands its questions here, so that one set of rules decides what comes through.
import { hash } from 'node:crypto';
import {
  isTrueFalse,
  type Bank,
  type BankItem,
  type BankSection,
  type Omission,
} from '../../domain/bank.js';
import { imagesOfQuestion } from '../../domain/images.js';
import { Problem } from '../../domain/problem.js';
import { faultOf, partsOf } from '../../domain/question.js';
import { counted } from '../../domain/wording.js';
import { build } from './build.js';
import type { Form } from './forms.js';
import { LeftOut } from './left-out.js';
import { tagsIn, type TagTexts } from './tags.js';
import { unframed } from './text/frame.js';
import { OneLanguage } from './text/languages.js';
import { readText, shortened, type SourceText } from './text/read-text.js';
import { oneLine } from './writer.js';

export const MAX_QUESTIONS = 50_000;
export const TOO_MANY = `A bank can hold ${counted(MAX_QUESTIONS, 'question')}. Split it.`;

/** A passage or a comment that many questions share is copied into each. */
const MAX_CHARACTERS = 100_000_000;
const TOO_MUCH_TEXT = `Its questions come to over ${counted(MAX_CHARACTERS, 'character')}. Split it.`;
const MOST_POINTS = 1000;

export interface Located {
  /** Empty if the file gives none. */
  name: string | number;
  /** Its first words, which stand for a name if it cannot be read. */
  opening?: string;
  place: string;
}

/** What a format's codec finds for a kind. Each text may be in several parts. */
export type ParsedBody = Form<SourceText[]> & Partial<Around>;

interface Around {
  stem: SourceText[];
  stimulus: SourceText[];
  explanation: SourceText[];
  points: number;
  keepOrder: boolean;
  concept: string;
  tags: TagTexts;
  section: BankSection | null;
  /** What the reader saw, and has no place for. */
  notes: string[];
}

export type ParsedQuestion = ParsedBody & Pick<Around, 'stem'>;

export interface IntakeOptions {
  /** Keeps an option that a single choice has twice, for `check` to find and `convert` to carry. */
  repeatsStay?: boolean;
}

/** Canvas titles every question "Question", and every group "Group", until someone renames it. */
function numberer(): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return use > 1 ? `${name} (${use})` : name;
  };
}

export class Intake {
  readonly bank: Bank;
  readonly leftOut: Omission[] = [];
  private seen = 0;
  private characters = 0;
  private readonly uniqueName = numberer();
  private readonly uniqueTitle = numberer();
  private readonly language = new OneLanguage();

  constructor(
    title: string,
    private readonly options: IntakeOptions = {},
  ) {
    this.bank = { title, items: [], images: new Map() };
  }

  /** A section that is told apart from any other of its title. A draw that is no count means all. */
  section(title: string, draw: number): BankSection {
    return {
      title: this.uniqueTitle(oneLine(this.language.of(title)) || 'Pool'),
      draw: Number.isSafeInteger(draw) && draw > 0 ? draw : null,
    };
  }

  /** Lists a question that does not come through. */
  refuse({ name, place }: Located, reason: string): void {
    this.leftOut.push({ name: this.labelOf(name, this.count()), place, reason, kept: false });
  }

  /** Takes the question that `parse` finds, or lists why it throws `LeftOut`. */
  add(at: Located, parse: () => ParsedQuestion): void {
    const notes = new Set<string>();
    const images: Bank['images'] = new Map();
    let found: ParsedQuestion | undefined;
    let item: Omit<BankItem, 'id'>;
    try {
      found = parse();
      item = this.convert(found, notes, images);
    } catch (error) {
      if (!(error instanceof LeftOut)) throw error;
      const opening =
        found?.stem[0]?.text.slice(0, 500).replace(/<[^<>]*>?/g, ' ') ?? at.opening ?? '';
      return this.refuse({ ...at, name: at.name || oneLine(opening) }, error.message);
    }
    const number = this.count();
    const unique = at.name === '' ? '' : this.uniqueName(this.language.of(String(at.name)));
    // An id that is a number stays one.
    const id = unique === String(at.name) ? at.name : unique;
    this.bank.items.push({ ...item, id: id === '' ? number : id });
    for (const { name } of imagesOfQuestion(item)) {
      if (images.has(name)) this.bank.images.set(name, images.get(name)!);
    }
    const name = this.labelOf(unique, number);
    for (const reason of notes) this.leftOut.push({ name, place: at.place, reason, kept: true });
  }

  private labelOf(name: Located['name'], number: number): string {
    return name === '' ? `Question ${number}` : shortened(String(name));
  }

  private count(): number {
    if (++this.seen <= MAX_QUESTIONS) return this.seen;
    throw new Problem('too-large', TOO_MANY);
  }

  private convert(
    parsed: ParsedQuestion,
    notes: Set<string>,
    images: Bank['images'],
  ): Omit<BankItem, 'id'> {
    const found = unframed(parsed);
    const note = (change: string): void => void notes.add(change);
    found.notes?.forEach(note);
    const typed = (text: string): string => this.language.of(text, note);
    const read = (parts: SourceText[], lose: (what: string) => void): string => {
      for (const { text } of parts) this.characters += text.length;
      if (this.characters > MAX_CHARACTERS) throw new Problem('too-large', TOO_MUCH_TEXT);
      const chosen = parts.map((part) =>
        part.markup === 'itemwise' ? part : { ...part, text: typed(part.text) },
      );
      return readText(chosen, images, { lose, note });
    };
    const needed = (parts: SourceText[], where: string): string => {
      let lost = '';
      const text = read(parts, (what) => (lost ||= what));
      if (lost) throw new LeftOut(`${where} holds ${lost}.`);
      return text;
    };
    const feedback = (parts: SourceText[]): string =>
      read(parts, (what) => note(`Its feedback held ${what}.`));

    const stem = needed(found.stem, 'Its stem');
    if (stem === '') throw new LeftOut('Its stem is blank.');
    const passage = needed(found.stimulus ?? [], 'Its passage');
    const { repeatsStay = false } = this.options;
    const { rationales = {}, ...built } = build(found, {
      stem,
      needed,
      feedback,
      typed,
      note,
      repeatsStay,
    });
    const { points = 1 } = found;
    const inRange = points >= 0 && points <= MOST_POINTS;
    if (!inRange) note(`Its marks were not a number from 0 to ${MOST_POINTS}. It is worth 1.`);
    const item = {
      kind: found.kind,
      // Questions with the same passage stay together, whichever file they come from.
      stimulus: passage ? { id: hash('sha256', passage).slice(0, 24), text: passage } : null,
      stem,
      ...built,
      feedback: { explanation: feedback(found.explanation ?? []), rationales },
      points: inRange ? points : 1,
      keepOrder: false,
      concept: this.language.of(found.concept ?? '').trim(),
      ...tagsIn(found.tags ?? {}, note),
      section: found.section ?? null,
    };
    const options = partsOf(item).flatMap(({ text }) => text || []);
    item.keepOrder = Boolean(found.keepOrder) && options.length > 0 && !isTrueFalse({ options });
    const repeats = found.kind === 'single' && new Set(options).size < options.length;
    const fault = repeats ? null : faultOf(item);
    if (fault) throw new LeftOut(`It cannot be set as it stands. ${fault}`);
    return item;
  }
}
