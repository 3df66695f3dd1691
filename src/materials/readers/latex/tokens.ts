import { Problem } from '../../../domain/problem.js';

export const VERBATIM =
  /\\begin\{(?<name>verbatim\*?|[BL]?Verbatim\*?|lstlisting|minted|comment)\}(?<code>[^]*?)(?:\\end\{\k<name>\}|$)|\\(?:[vV]erb\*?|lstinline(?:\[[^\]\n]{0,200}\])?|mintinline\{\w+\})(?<mark>[^a-zA-Z{}[\s])(?<span>.{0,1000}?)\k<mark>/;

const TOKEN = new RegExp(
  [
    VERBATIM.source,
    /\\(?:url|href)\{[^{}\s#]*%[^{}\s]*\}/.source,
    /%.*(?:\n[ \t]*(?=\S))?/.source,
    /\\(?:[a-zA-Z@]+|[^])/.source,
    /#+\d|\$\$?|\s+|-{2,3}|``|''|[\p{L}\p{N}]+|[^]/u.source,
  ].join('|'),
  'gu',
);

export const PARAGRAPH = '\\par';

/** Commands, words, single marks and spaces. Verbatim text is one token; comments are dropped. */
export function tokenise(source: string): string[] {
  return (source.match(TOKEN) ?? []).flatMap((token) => {
    if (token.startsWith('%')) return [];
    // A percent sign in an address starts no comment.
    const link = /^(\\url|\\href)\{(.*)\}$/.exec(token);
    if (link) return [link[1] ?? '', '{', link[2] ?? '', '}'];
    return /^\s/.test(token) ? [/\n.*\n/s.test(token) ? PARAGRAPH : ' '] : [token];
  });
}

const MAX_EXPANDED_TOKENS = 5_000_000;

/** The tokens put back so far, by all that read one file. */
export interface Budget {
  spent: number;
}

/** What is left to read. Expanding a macro puts its body back at the front, as in TeX. */
export class Tokens {
  private readonly reversed: string[];

  constructor(
    tokens: string[],
    private readonly budget: Budget,
  ) {
    this.reversed = tokens.toReversed();
  }

  next(): string | undefined {
    return this.reversed.pop();
  }

  /** The next token that is not a space. */
  peek(): string | undefined {
    return this.reversed.findLast((token) => token !== ' ');
  }

  /** TeX prints no space after a command's name. */
  skipSpace(): void {
    if (this.reversed.at(-1) === ' ') this.next();
  }

  /** Takes the next token that is not a space. */
  take(): string | undefined {
    const token = this.peek();
    if (token !== undefined) this.accept(token);
    return token;
  }

  putBack(tokens: string[]): void {
    this.budget.spent += tokens.length;
    if (this.budget.spent > MAX_EXPANDED_TOKENS) {
      throw new Problem('too-large', 'Its TeX macros expand without end. Add the PDF instead.');
    }
    for (const token of tokens.toReversed()) this.reversed.push(token);
  }

  /** Takes `token` if it comes next. */
  accept(token: string): boolean {
    if (this.peek() !== token) return false;
    while (this.next() !== token);
    return true;
  }

  /** Takes everything up to one of `closers` outside braces, and the closer; or nothing. */
  until(...closers: string[]): string[] {
    const taken: string[] = [];
    let depth = 0;
    for (let token = this.next(); token !== undefined; token = this.next()) {
      if (depth <= 0 && closers.includes(token)) return taken;
      depth += Number(token === '{') - Number(token === '}');
      taken.push(token);
    }
    // One brace left open must not swallow the rest of the book.
    this.putBack(taken);
    return [];
  }

  /** A group in braces, or else one command or character. */
  argument(): string[] {
    if (this.accept('{')) return this.until('}');
    const token = this.peek();
    if (token === undefined || token === '}') return [];
    this.accept(token);
    if (token.startsWith('\\')) return [token];
    const [first = '', ...rest] = token;
    if (rest.length > 0) this.putBack([rest.join('')]);
    return [first];
  }

  optional(): string[] | undefined {
    return this.accept('[') ? this.until(']') : undefined;
  }

  name(): string {
    return this.argument().join('').trim();
  }

  /** Passes over a star and Beamer's `<2->`, and gives what stood in that. */
  skipModifiers(): string | undefined {
    if (this.reversed.at(-1) === '*') this.next();
    const ahead = this.reversed.slice(-24).reverse().join('');
    if (!/^ ?<[\w +.,:|@()-]*>/.test(ahead)) return undefined;
    this.accept('<');
    return this.until('>').join('');
  }

  /** Takes the body of the environment just begun, and its `\end`. */
  environmentBody(name: string): string[] {
    const body: string[] = [];
    let depth = 0;
    for (let token = this.next(); token !== undefined; token = this.next()) {
      const edge = token === '\\begin' || token === '\\end' ? this.argument() : undefined;
      if (edge?.join('') === name) depth += token === '\\begin' ? 1 : -1;
      if (depth < 0) return body;
      body.push(token, ...(edge ? ['{', ...edge, '}'] : []));
    }
    this.putBack(body);
    return [];
  }
}
