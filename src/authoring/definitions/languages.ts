// Only English sentences can be parsed, but a glossary pairs terms with meanings in any language.

export interface Language {
  /** Its code, and its name in English and in itself. */
  names: string[];
  /** A title that marks a list of definitions. */
  glossary: RegExp;
  /** Asks for the term that a glossary's definition, put at the dots, belongs to. */
  question: string;
  /** The stem of a matching question. */
  matching: string;
  hint: string;
}

const language = (
  names: string,
  glossary: string,
  ...[question, matching, hint]: [string, string, string]
): Language => ({
  names: names.split(' '),
  glossary: new RegExp(`(?<!\\p{L})(?:${glossary})(?!\\p{L})`, 'iu'),
  question,
  matching,
  hint,
});

export const ENGLISH = language(
  'en English',
  'glossary|key terms|vocabulary|terminology|definitions|key concepts',
  'Which term matches the definition “…”?',
  'Match each definition with its term.',
  'Hint',
);

export const LANGUAGES = [
  ENGLISH,
  language(
    'es Spanish español castellano',
    'glosario|definiciones|términos clave',
    '¿Qué término corresponde a la definición «…»?',
    'Relacione cada definición con su término.',
    'Pista',
  ),
  language(
    'fr French français',
    'glossaire|lexique|définitions',
    'Quel terme correspond à la définition « … » ?',
    'Associez chaque définition à son terme.',
    'Indice',
  ),
  language(
    'de German Deutsch',
    'glossar|definitionen|fachbegriffe',
    'Welcher Begriff passt zur Definition „…“?',
    'Ordnen Sie jeder Definition ihren Begriff zu.',
    'Hinweis',
  ),
  language(
    'pt Portuguese português',
    'glossário|definições',
    'Que termo corresponde à definição “…”?',
    'Associe cada definição ao seu termo.',
    'Dica',
  ),
  language(
    'it Italian italiano',
    'glossario|definizioni',
    'Quale termine corrisponde alla definizione «…»?',
    'Abbina ogni definizione al suo termine.',
    'Indizio',
  ),
  language(
    'nl Dutch Nederlands',
    'woordenlijst|begrippenlijst',
    'Welk begrip hoort bij de definitie “…”?',
    'Koppel elke definitie aan het juiste begrip.',
    'Hint',
  ),
];

/** The languages that a request such as "", "Spanish" or "en-GB" allows. */
export function languagesFor(requested: string): Language[] {
  const given = requested.toLowerCase().match(/\p{L}+/gu);
  return LANGUAGES.filter(
    ({ names: [code, ...names] }) =>
      !given || given[0] === code || names.some((name) => given.includes(name.toLowerCase())),
  );
}
