// The concepts that the materials name, and where they are mentioned.
import { isStopWord, stem, words } from '../../materials/words.js';
import { singular } from './grammar.js';
import { definitionsIn, type Definition } from './definition.js';
import { wordingOf, type Statement } from './statements.js';
import { isPlural } from './terms.js';

export interface Concept {
  /** Its name in the form of `Statement.wording`. */
  wording: string;
  /** As first written; `Lexicon.spelling` gives the form to show. */
  name: string;
  aliases: Set<string>;
  definitions: Definition[];
}

export function undefinedConcept(name: string): Concept {
  return { wording: wordingOf(name), name, aliases: new Set(), definitions: [] };
}

interface Form {
  form: string;
  midSentence: boolean;
}

const MAX_DEFINITIONS_KEPT = 20;
const MAX_MENTIONS_READ = 300;
const MAX_SPELLINGS_READ = 15;

export class Lexicon {
  readonly concepts = new Map<string, Concept>();
  private readonly byWord = new Map<string, Statement[]>();
  private readonly markedTermsByPath = new Map<string, number>();
  private readonly formsByWording = new Map<string, Form[]>();
  private readonly mentionsByWording = new Map<string, Statement[]>();

  constructor(readonly statements: Statement[]) {
    for (const statement of statements) {
      for (const word of new Set(statement.wording.trim().split(' '))) {
        const holders = this.byWord.get(word);
        if (holders) holders.push(statement);
        else this.byWord.set(word, [statement]);
      }
      for (const definition of definitionsIn(statement, statements[statement.position - 1])) {
        const concept = this.conceptNamed(definition.term);
        if (concept.definitions.length < MAX_DEFINITIONS_KEPT) concept.definitions.push(definition);
        const { path } = statement.source;
        if (definition.emphasised && definition.pattern !== 'entry')
          this.markedTermsByPath.set(path, (this.markedTermsByPath.get(path) ?? 0) + 1);
        for (const alias of definition.aliases) concept.aliases.add(wordingOf(alias));
      }
    }
  }

  private conceptNamed(name: string): Concept {
    const concept = this.concepts.get(wordingOf(name)) ?? undefinedConcept(name);
    this.concepts.set(concept.wording, concept);
    return concept;
  }

  /** True if a document is in the habit of emphasising the terms it defines. */
  marksTerms(path: string): boolean {
    return (this.markedTermsByPath.get(path) ?? 0) >= 5;
  }

  /** The statements that hold a phrase, given as `wordingOf` gives it. */
  mentions(wording: string): Statement[] {
    let found = this.mentionsByWording.get(wording);
    if (!found) {
      const [rarest = []] = wording
        .trim()
        .split(' ')
        .map((word) => this.byWord.get(word) ?? [])
        .sort((left, right) => left.length - right.length);
      found = rarest
        .filter((statement) => statement.wording.includes(wording))
        .slice(0, MAX_MENTIONS_READ);
      this.mentionsByWording.set(wording, found);
    }
    return found;
  }

  /** The mentions in which the term is part of a sentence, and not its title or label. */
  usesInProse({ wording, name }: Concept): Statement[] {
    return this.mentions(wording).filter(
      ({ role, text, wording: said }) =>
        role !== 'heading' &&
        said.length > wording.length + 10 &&
        !(said.startsWith(wording) && /[:=—]/.test(text.slice(0, name.length + 8))),
    );
  }

  /** The content words of a text, each weighted by its rarity in the materials. */
  weighted(text: string): Map<string, number> {
    const rarity = (word: string): number =>
      Math.log(1 + this.statements.length / (1 + (this.byWord.get(singular(word))?.length ?? 0)));
    return new Map(
      words(text)
        .filter((word) => !isStopWord(word))
        .map((word) => [stem(word), rarity(word)]),
    );
  }

  /** The name as the materials write it in mid-sentence, in the number asked for if they have it. */
  spelling({ name, wording }: Concept, plural: boolean): string {
    const uses =
      this.formsByWording.get(wording) ??
      this.mentions(wording)
        .slice(0, MAX_SPELLINGS_READ)
        .flatMap((statement) => formsIn(statement, wording));
    this.formsByWording.set(wording, uses);
    const inProse = uses.filter(({ midSentence }) => midSentence).map(({ form }) => form);
    const lower = inProse.filter((form) => !/^\p{Lu}/u.test(form));
    const models = lower.length * 3 >= inProse.length ? lower : inProse;
    const model = models[0] ?? this.withoutTitleCase(name);
    const form =
      [...models, ...uses.map((use) => use.form)].find((use) => isPlural(use) === plural) ?? model;
    return models.includes(form) ? form : casedLike(form, model);
  }

  /** Lowers each capital, unless the materials suggest that the phrase is a name. */
  private withoutTitleCase(name: string): string {
    const lowered = name.replace(/\b\p{Lu}\p{Ll}+\b(?!['’])/gu, (word, at: number) => {
      const uses = this.mentions(wordingOf(word));
      const root = word.slice(0, Math.max(3, word.length - 2));
      if (uses.some(({ text }) => text.includes(` ${root.toLowerCase()}`)))
        return word.toLowerCase();
      const namesSomething = uses.some(
        ({ text, role }) =>
          role !== 'heading' && /\p{Ll}/u.test(text.charAt(text.indexOf(` ${root}`) - 1)),
      );
      return at === 0 && !namesSomething ? word.toLowerCase() : word;
    });
    return / \p{Lu}\p{Ll}/u.test(lowered) ? name : lowered;
  }
}

/** Each way that a statement writes a phrase. */
function formsIn({ text, role }: Statement, wording: string): Form[] {
  const wanted = wording.trim().split(' ');
  const found = [...text.matchAll(/[\p{L}\p{M}\p{N}]+(?:['’]s\b)?/gu)];
  const said = found.map(([word]) => singular(word.toLowerCase().replace(/['’]s$/, '')));
  return found.flatMap(({ index }, at) => {
    const last = found[at + wanted.length - 1];
    if (!last || wanted.some((word, offset) => said[at + offset] !== word)) return [];
    const form = text.slice(index, last.index + last[0].length);
    if (/['’]s$|[,.;:()“”"]/.test(form)) return [];
    return {
      form,
      midSentence: at > 0 && role !== 'heading' && !/[:“"] ?$/.test(text.slice(0, index)),
    };
  });
}

function casedLike(form: string, model: string): string {
  return [...form]
    .map((letter, at) =>
      model[at]?.toLowerCase() === letter.toLowerCase() ? model[at] : letter.toLowerCase(),
    )
    .join('');
}
