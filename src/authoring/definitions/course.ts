// Everything the definition writer learns from a set of documents.
import type { CourseDocument } from '../../domain/passage.js';
import { documentPurpose } from '../../materials/purpose.js';
import { isEnglish } from './grammar.js';
import { ENGLISH, type Language } from './languages.js';
import { Lexicon } from './lexicon.js';
import { optionOf, type Option } from './options.js';
import { statementsIn } from './statements.js';
import { candidatesIn } from './candidates.js';

export interface Course {
  language: Language;
  lexicon: Lexicon;
  /** The terms that it surely defines. */
  options: Option[];
  hiddenPaths: Set<string | null>;
  /** How many of the documents that teach the subject are in English, and how many are not. */
  teaching: { english: number; other: number };
}

function inEnglish({ passages }: CourseDocument): boolean {
  const step = Math.ceil(passages.length / 12);
  const sample = passages.filter((_, at) => at % step === 0).map(({ text }) => text.slice(0, 250));
  return isEnglish(sample.join(' '));
}

/** The documents as read in each of the given languages, the one with the most to ask first. */
export function readCourse(documents: CourseDocument[], languages: Language[]): Course[] {
  const teaching = documents.filter((document) => documentPurpose(document) === 'teaching');
  const english = teaching.filter(inEnglish);
  const other = teaching.filter((document) => !english.includes(document));
  return languages
    .map((language) => {
      const lexicon = new Lexicon(statementsIn(language === ENGLISH ? english : other, language));

      return {
        language,
        lexicon,
        options: candidatesIn(lexicon).map((one) => optionOf(one, lexicon)),
        hiddenPaths: new Set(documents.filter(({ hidden }) => hidden).map(({ path }) => path)),
        teaching: { english: english.length, other: other.length },
      };
    })
    .sort((left, right) => right.options.length - left.options.length);
}
