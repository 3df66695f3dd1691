import { posix } from 'node:path';
import type { CourseDocument } from '../domain/passage.js';
import { words } from './words.js';

export type Purpose = 'teaching' | 'assessment' | 'answer-key' | 'logistics';

export const PURPOSE_MARKS: Partial<Record<string, string>> = {
  'answer-key': 'Looks like an answer key',
  logistics: 'Looks like a syllabus',
  assessment: 'Looks like an exam or homework',
};

// "Solutions", "key" and "test" are also subjects, so they count only beside a word for set work.
const SET_WORK =
  /\b(exams?|examen|midterms?|quiz(zes)?|homework|hw|problem sets?|psets?|assignments?|worksheets?|exercises|exercise$|ejercicios?|tareas?|klausur|(practice|unit|final) tests?)\b/;
const ANSWERS = /\b(answer ?keys?|answers|mark(ing)? scheme|solucionario|respuestas|corrigé)\b/;
const MAYBE_ANSWERS = /\b(keys?|solutions?|sol|solns?|soluci[oó]n(es)?|lösung(en)?)$/;
const LOGISTICS =
  /\b(syllabus|syllabi|course (outline|schedule|policies|information)|rubric)\b|^(schedule|calendar|readme|source|(\w{1,2} )?(copyright|credits))$/;
const POLICIES =
  /office hours|grading|late (work|submissions?|policy)|academic (integrity|honesty|misconduct)|attendance|accommodations|prerequisites/gi;

const label = (text: string): string => words(text.replace(/\d+/g, ' ')).join(' ');

const FOLDER_FILLER = /\b(practice|past|old|sample|final|weekly|course)\b/g;

const holdsAnswers = (folder: string): boolean =>
  /\banswer ?keys?\b|^(answers|keys|solutions)$/.test(folder) ||
  (SET_WORK.test(folder) && (ANSWERS.test(folder) || MAYBE_ANSWERS.test(folder)));

/** A guess from a document's name, folder and opening at what it is for. */
export function documentPurpose({ path, passages, chosen }: CourseDocument): Purpose {
  if (chosen) return 'teaching';
  const { dir, name } = posix.parse(path.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '));
  const file = label(name);
  const folders = dir.split('/').map((folder) => label(folder).replace(FOLDER_FILLER, '').trim());
  // "Exams" says what a folder holds; a module called "Speciation (Quiz 3)" does not.
  const inFolder = (kind: RegExp): boolean =>
    folders.some((folder) => folder !== '' && folder.replace(kind, '').trim() === '');
  const title = label(passages[0]?.text.split('\n', 1)[0]?.slice(0, 80) ?? '');
  const isSetWork = SET_WORK.test(file) || inFolder(SET_WORK);
  const numbered = /\b(lab|test|week|sheet|ps) /.test(file);
  if (ANSWERS.test(file) || /\banswer key\b/.test(title)) return 'answer-key';
  if ((isSetWork || numbered) && MAYBE_ANSWERS.test(file)) return 'answer-key';
  if (dir.split('/').map(label).some(holdsAnswers)) return 'answer-key';
  if (LOGISTICS.test(file) || inFolder(LOGISTICS) || /\bsyllabus\b/.test(title)) return 'logistics';
  if (isSetWork && !/\b(guide|review|notes)\b/.test(file)) return 'assessment';
  const policies = passages.flatMap(({ text }) => text.toLowerCase().match(POLICIES) ?? []);
  return new Set(policies).size >= 4 && policies.length > passages.length / 3
    ? 'logistics'
    : 'teaching';
}
