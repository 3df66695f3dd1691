// The concepts that the materials name, and where they are mentioned.
import { terms, words } from '../../materials/words.js';
import { singular, wordClass } from './grammar.js';
import { definitionsIn, type Definition } from './patterns.js';
import { wordingOf, type Statement } from './statements.js';
import { headOf, isPlural, isTerm } from './terms.js';

export interface Concept {
  /** Its name in the form of `Statement.wording`. */
  wording: string;
  /** As first written; `Lexicon.spelling` gives the form to show. */
  name: string;
  aliases: Set<string>;
  definitions: Definition[];
  /** Where the author set it apart, in a title or with emphasis. */
  marked: Statement[];
}

const MAX_MENTIONS_READ = 300;

export class Lexicon {
  readonly concepts = new Map<string, Concept>();
  private readonly byWord = new Map<string, Statement[]>();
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
        concept.definitions.push(definition);
        for (const alias of definition.aliases) concept.aliases.add(wordingOf(alias));
      }
      const setApart =
        statement.role === 'heading'
          ? statement.text.split(/:| and | & /)
          : statement.emphasised.map(({ text }) => text);
      for (const phrase of setApart.map((text) =>
        text.trim().replace(/^(?:the|an?) | \(.*\)$/gi, ''),
      )) {
        if (isTerm(phrase, true)) this.conceptNamed(phrase).marked.push(statement);
      }
    }
  }

  private conceptNamed(name: string): Concept {
    const wording = wordingOf(name);
    const concept = this.concepts.get(wording) ?? {
      wording,
      name,
      aliases: new Set(),
      definitions: [],
      marked: [],
    };
    this.concepts.set(wording, concept);
    return concept;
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

  /** The content words of a text, each weighted by its rarity in the materials. */
  weighted(text: string): Map<string, number> {
    return new Map(
      words(text).flatMap((word) =>
        terms(word).map(
          (term) =>
            [
              term,
              Math.log(
                1 + this.statements.length / (1 + (this.byWord.get(singular(word))?.length ?? 0)),
              ),
            ] as const,
        ),
      ),
    );
  }

  /** The name as the materials write it in mid-sentence, in the number asked for if they have it. */
  spelling({ name, wording }: Concept, plural: boolean): string {
    const pattern = new RegExp(
      `(?<![\\p{L}-])${words(name)
        .map((word) =>
          word.length > 3
            ? `${singular(word).slice(0, -2).replaceAll('.', '\\.')}[\\p{L}'’]{1,5}`
            : `${word}(?:['’]s)?`,
        )
        .join('[ /–-]')}(?![\\p{L}-])`,
      'giu',
    );
    const uses = this.mentions(wording)
      .slice(0, 40)
      .flatMap(({ text, role }) =>
        [...text.matchAll(pattern)]
          .filter(([form]) => wordingOf(form) === wording)
          .map(({ 0: form, index }) => ({
            form,
            midSentence: index > 0 && role !== 'heading' && !/[:“"] ?$/.test(text.slice(0, index)),
          })),
      );
    const inProse = uses.filter(({ midSentence }) => midSentence).map(({ form }) => form);
    const lower = inProse.filter((form) => !/^\p{Lu}/u.test(form));
    const models = lower.length * 3 >= inProse.length ? lower : inProse;
    const model = models[0] ?? this.withoutTitleCase(name);
    const form =
      [...models, ...uses.map((use) => use.form)].find((use) => isPlural(use) === plural) ?? model;
    return models.includes(form) ? form : casedLike(form, model);
  }

  /** Lowers each capital, unless the materials or its length suggest the word is a name. */
  private withoutTitleCase(name: string): string {
    const lowered = name.replace(/\b\p{Lu}\p{Ll}+\b(?!['’])/gu, (word, at: number) => {
      const uses = this.mentions(wordingOf(word));
      const root = word.slice(0, Math.max(3, word.length - 2));
      if (uses.some(({ text }) => text.includes(` ${root.toLowerCase()}`)))
        return word.toLowerCase();
      const namesSomething = uses.some(
        ({ text, role }) => role !== 'heading' && new RegExp(`\\p{Ll} ${root}`, 'u').test(text),
      );
      return at === 0 && !namesSomething ? word.toLowerCase() : word;
    });
    return / \p{Lu}\p{Ll}/u.test(lowered) ? name : lowered;
  }
}

function casedLike(form: string, model: string): string {
  return [...form]
    .map((letter, at) =>
      model[at]?.toLowerCase() === letter.toLowerCase() ? model[at] : letter.toLowerCase(),
    )
    .join('');
}

export function isAdjective({ name }: Concept): boolean {
  return wordClass(headOf(name)) === 'adj';
}
