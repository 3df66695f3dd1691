import { posix } from 'node:path';
import type { CourseDocument } from '../domain/passage.js';
import { words } from './words.js';

export type Purpose = 'teaching' | 'assessment' | 'answer-key' | 'logistics';

/** The one that matters most first. */
export const PURPOSE_MARKS: Partial<Record<string, string>> = {
  'answer-key': 'Looks like an answer key',
  logistics: 'Looks like a syllabus',
  assessment: 'Looks like an exam or homework',
};

const WORK =
  'exams?|examen|mid ?terms?|quiz(zes)?|homework|hw|problem (set|sheet)s?|psets?|assignments?|worksheets?|exercises|ejercicios?|tareas?|klausur|(practice|unit|final|class) tests?';
// "Solutions", "key" and "test" are also subjects, so they count only beside a word for set work.
const SET_WORK = new RegExp(`\\b(${WORK}|exercise$)\\b`);
const ANSWERS = /\b(answer ?keys?|answers|mark(ing)? scheme|solucionario|respuestas|corrigé)\b/;
const MAYBE_ANSWERS = /\b(keys?|solutions?|sol|solns?|soluci[oó]n(es)?|lösung(en)?)$/;
const LOGISTICS =
  /\b(syllabus|syllabi|course (outline|schedule|policies|information)|rubric)\b|^(schedule|calendar|readme|source|(\w{1,2} )?(copyright|credits))$/;
const POLICIES =
  /office hours|grading|late (work|submissions?|policy)|academic (integrity|honesty|misconduct)|attendance|accommodations|prerequisites/gi;
/** Teaching that prepares for set work, or only mentions it. */
const ABOUT_SET_WORK =
  /\b(guide|review|notes|revision|lectures?|slides|reminders?|announcements?|before|after|next|is|are)\b/;
/** Set work says when it is due in its first line. Further down, that is a lecture's reminder. */
const REMINDER = /\b(due|on)\b/;

const label = (text: string): string => words(text.replace(/\d+/g, ' ')).join(' ');
/** With "0" for each number, since "Test 1" is set work where "The t test" is not. */
const numberedLabel = (text: string): string =>
  words(text.replace(/\d+(\.\d+)*|\b[IVX]+\b/g, ' 0 ')).join(' ');

const NUMBERED_WORK = /^(\S+ 0 |\S+ )?(test|ps) 0\b/;
const WORK_TITLE = new RegExp(
  `^(\\S+ ){0,5}((${WORK}|test|examination|ps) 0|(final|mid ?term|practice|mock) (exam|examination|test|quiz)|midterm)\\b`,
);

const FOLDER_FILLER = /\b(practice|past|old|sample|final|weekly|course)\b/g;

const holdsAnswers = (folder: string): boolean =>
  /\banswer ?keys?\b|^(answers|keys|solutions)$/.test(folder) ||
  (SET_WORK.test(folder) && (ANSWERS.test(folder) || MAYBE_ANSWERS.test(folder)));

/** What one source of evidence shows. "Solutions" needs set work beside it to mean a key. */
interface Signs {
  isKey: boolean;
  isSetWork: boolean;
  saysAnswers: boolean;
  isLogistics: boolean;
}

function signsInPath(path: string): Signs {
  const { dir, name } = posix.parse(path.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '));
  const file = label(name);
  const folders = dir.split('/').map((folder) => label(folder).replace(FOLDER_FILLER, '').trim());
  // "Exams" says what a folder holds; a module called "Speciation (Quiz 3)" does not.
  const inFolder = (kind: RegExp): boolean =>
    folders.some((folder) => folder !== '' && folder.replace(kind, '').trim() === '');
  const isNamed =
    SET_WORK.test(file) || NUMBERED_WORK.test(numberedLabel(name)) || inFolder(SET_WORK);
  const saysAnswers = MAYBE_ANSWERS.test(file);
  return {
    isKey:
      ANSWERS.test(file) ||
      (saysAnswers && (isNamed || /\b(lab|test|week|sheet|ps) /.test(file))) ||
      dir.split('/').map(label).some(holdsAnswers),
    isSetWork: isNamed && !/\b(guide|review|notes)\b/.test(file),
    saysAnswers,
    isLogistics: LOGISTICS.test(file) || inFolder(LOGISTICS),
  };
}

const TITLE_LINES = 4;
const LONGEST_TITLE = 80;
const NAME_FIELD = /\bname\W{0,4}_{4}/i;

/** The short lines that a document opens with, as far as any that calls it a lecture or a review. */
function signsInTitle(lines: string[]): Signs {
  const opening = lines
    .slice(0, TITLE_LINES)
    .map((line) => line.replace(/\bname\W{0,4}(:|_{4}).*/i, ''));
  const end = opening.findIndex(
    (line, at) =>
      line.length > LONGEST_TITLE ||
      ABOUT_SET_WORK.test(label(line)) ||
      (at > 0 && REMINDER.test(label(line))),
  );
  const title = end < 0 ? opening : opening.slice(0, end);
  const labels = title.map(label);
  const saysAnswers = (line: string): boolean =>
    ANSWERS.test(line) || MAYBE_ANSWERS.test(line) || /^solutions (to|for)\b/.test(line);
  const first = label(opening[0]?.slice(0, LONGEST_TITLE) ?? '');
  return {
    isKey:
      /\banswer key\b/.test(first) ||
      labels.some(
        (line) =>
          /\b(answer key|mark(ing)? scheme|model answers)$/.test(line) ||
          (SET_WORK.test(line) && saysAnswers(line)),
      ),
    isSetWork: title.some((line) => WORK_TITLE.test(numberedLabel(line))),
    saysAnswers: labels.some(saysAnswers),
    isLogistics: /\bsyllabus\b/.test(first),
  };
}

const QUESTION = /^(?:(?:question|problem|q) ?\d+\b|\d+[.)] .*(?:\?|_{3}|:$))/i;
const OPTION = /^(?:\s+\d+\.|\(?[a-e][.)]) /i;
const ANSWER =
  /^(?:(?:correct |model )?answer|ans|solution|key) ?[:.]|^solution$|^\d+[.)] \(?[a-e]\)?\.?$/i;
const MARKS = /[([]\d+ (?:points?|pts?\.?|marks?)[)\]]/i;
const FEWEST_QUESTIONS = 3;

/** A lecture asks questions too, but among much else, and gives no marks for them. */
function signsInBody(lines: string[], passages: number): Signs {
  const matching = (...kinds: RegExp[]): string[] =>
    lines.filter((line) => kinds.some((kind) => kind.test(line)));
  const [asked, answers] = [matching(QUESTION, MARKS).length, matching(ANSWER).length];
  const isMostlyAsked =
    matching(QUESTION, OPTION, ANSWER, MARKS).join('').length > 0.85 * lines.join('').length;
  const isMarked = matching(MARKS).length >= Math.max(FEWEST_QUESTIONS, passages / 4);
  const policies = lines.flatMap((line) => line.toLowerCase().match(POLICIES) ?? []);
  const isLogistics = new Set(policies).size >= 4 && policies.length > passages / 3;
  return {
    isKey: false,
    isSetWork:
      (isMostlyAsked && Math.max(asked, answers) >= FEWEST_QUESTIONS) ||
      (isMarked && !isLogistics) ||
      lines.slice(0, TITLE_LINES).some((line) => NAME_FIELD.test(line)),
    saysAnswers: answers >= Math.max(2, asked / 2),
    isLogistics,
  };
}

/** Enough of a book to tell that it is one. */
const PASSAGES_READ = 60;

/** A guess at what a document is for, from its name and folder, its title and its text. */
export function documentPurpose({ path, passages, chosen }: CourseDocument): Purpose {
  if (chosen) return 'teaching';
  const read = passages.slice(0, PASSAGES_READ);
  const lines = read
    .flatMap(({ text }) => text.split('\n'))
    .map((line) => line.replace(/^#+ |^- |[*\\]/g, '').trimEnd())
    .filter(Boolean);
  const [named, titled] = [signsInPath(path), signsInTitle(lines)];
  const all = [named, titled, signsInBody(lines, read.length)];
  const shown = (sign: keyof Signs): boolean => all.some((signs) => signs[sign]);
  if (shown('isKey') || (shown('isSetWork') && shown('saysAnswers'))) return 'answer-key';
  if (named.isLogistics || titled.isLogistics) return 'logistics';
  if (shown('isSetWork')) return 'assessment';
  return shown('isLogistics') ? 'logistics' : 'teaching';
}
