// Finds the definitions in one sentence.
import { isClause } from './grammar.js';
import { ARTICLE, genusOf, namesIn, PATTERNS, type Match } from './patterns.js';
import { endsLine, isInBold, type Statement } from './statements.js';
import { isPlural, isTerm } from './terms.js';

export interface Definition extends Omit<Match, 'name'> {
  term: string;
  /** Other names that the sentence gives the term. */
  aliases: string[];
  /** A lead-in that limits the definition, such as "In economics". */
  setting: string;
  emphasised: boolean;
  statement: Statement;
}

const CONNECTIVE =
  /^(?:(?:thus|therefore|hence|however|finally|first(?:ly)?|second(?:ly)?|third|next|lastly|similarly|likewise|conversely|alternatively|additionally|also|furthermore|moreover|specifically|formally|informally|briefly|simply put|put simply|in (?:contrast|general|addition|short|summary|fact|other words|essence|turn|comparison|(?:\w+ ){1,2}(?:terms|sense))|by (?:contrast|definition)|on the other hand|as (?:we|you|mentioned|discussed|noted|described)[^,]{0,60}),|(?:recall|remember|note) that|(?:key )?(?:definition|term|idea|concept)[ \d.]*:|recall:|and|but|so) /i;
const SETTING =
  /^(In (?:[\p{L}’'-]+ ){0,3}?[\p{L}’'-]+)(?:, |(?<=^In \S+) (?=an? ))(?=(?:\S+ ){1,6}(?:is|are|refers|means) )/u;
const PARTICULAR_SETTING =
  /\b(?:this|these|that|such|our|its|their|either|both|each|other|example|case|figure)\b/i;
const MAY_DEFINE =
  /[:=—–]| - |\b(?:is|are|was|were|refers?|denotes?|defined|called|known|termed|when|that|measures?|means)\b/;

function clausesOf({ text, emphasised }: Statement): string[] {
  const startsWithTerm = (rest: string): boolean =>
    emphasised.some(
      (span) => rest.replace(ARTICLE, '').startsWith(span.text) && / (?:is|are|refers) /.test(rest),
    );
  return text
    .replace(/[.:,; ]+(”?)$/, '$1')
    .replace(/,? and /g, (joint, at: number) =>
      startsWithTerm(text.slice(at + joint.length)) && / (?:is|are|refers) /.test(text.slice(0, at))
        ? '; '
        : joint,
    )
    .split(
      /; (?![^()]*\))|,? whereas |, while | while (?=(?:\S+ ){1,2}(?:is|are|means) (?!\w+ing ))|, but (?=it|they|the)/,
    );
}

function isEmphasised(name: string, statement: Statement): boolean {
  return (
    ['”', ',”', '.”'].some((close) => statement.text.includes(`“${name}${close}`)) ||
    statement.emphasised.some(
      ({ text }) =>
        text.length >= name.length / 2 &&
        (name.includes(text) || text.startsWith(name)) &&
        text.length < name.length + 30,
    )
  );
}

/** A line such as "Torque" or "What is torque?" with a noun phrase under it reads as an entry. */
function underTitle(statement: Statement, title: Statement | undefined): Match | null {
  const { text, passage } = statement;
  if (title?.passage !== passage) return null;
  // Under a heading, "Choosing a sample" is the next topic; under a term in bold, its meaning.
  const isAction = /^\w+ing /.test(text) && title.role === 'opens-line' && isInBold(title);
  if (!isAction && !/^(?:an?|the|any) /i.test(text)) return null;
  const asked = /\bwhat(?: is| are|['’]s) (?:an? |the )?([^?]+)\?$/i.exec(title.text)?.[1];
  const name = asked ?? (title.role === 'continues-line' ? '' : title.text.replace(/:$/, ''));

  const genus = genusOf(text);
  if (
    !endsLine(statement) ||
    !isTerm(name, true) ||
    isClause(text) ||
    isPlural(name) !== isPlural(genus ?? '')
  )
    return null;
  return { name, pattern: 'entry', text: clausesOf(statement)[0] ?? text, genus };
}

function matchesIn(whole: string, statement: Statement): (Match & { setting: string })[] {
  const opened = whole.replace(CONNECTIVE, '');
  const setting = SETTING.exec(opened)?.[1] ?? '';
  if (PARTICULAR_SETTING.test(setting)) return [];
  const clause = opened.replace(SETTING, '');
  return PATTERNS.flatMap((pattern) => pattern(clause, statement) ?? []).map((match) => ({
    ...match,
    setting,
  }));
}

export function definitionsIn(statement: Statement, previous: Statement | undefined): Definition[] {
  if (statement.role === 'heading' || /[?!]\W*$/.test(statement.text)) return [];
  const titled = underTitle(statement, previous);
  const worthParsing = MAY_DEFINE.test(statement.text);
  const matches = [
    ...(worthParsing ? clausesOf(statement).flatMap((clause) => matchesIn(clause, statement)) : []),
    ...(titled ? [{ ...titled, setting: '' }] : []),
  ];
  const found: Definition[] = [];
  for (const { name, ...meaning } of matches) {
    const [term = '', ...aliases] = namesIn(name);
    const emphasised =
      isEmphasised(term, statement) ||
      (name === titled?.name && previous?.role === 'opens-line' && isEmphasised(term, previous));
    if (
      !isTerm(term, emphasised || statement.inGlossary) ||
      found.some((other) => other.term === term)
    )
      continue;
    found.push({ ...meaning, term, aliases, emphasised, statement });
    // The rest of an entry is its definition, whatever else it seems to define.
    if (meaning.pattern === 'entry' && emphasised) break;
  }
  return found;
}
