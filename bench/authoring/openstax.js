// Reads a clone of one of the OpenStax books at github.com/philschatz/<name>-book into its text,
// without exercises or glossary, and its multiple-choice questions with the book's keys.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { plainText } from '#itemwise/materials/words';

const EXERCISE = /<div data-type="exercise"[^]*?<\/div>\s*<\/div>/g;
const GLOSSARY = /<div data-type="glossary"[^]*/;
const plain = (markdown) =>
  plainText(markdown.replace(/<[^>]+>|\{:[^}]*\}/g, '').replace(/\s+/g, ' '));

/** The rule by which the reference questions in ../shared were labelled definitional. */
const isDefinitional = (stem, options) =>
  /___|(is|are) (called|termed|named)|known as|referred to as|term (for|that|used|describes|refers)|(what|which) term|called\W*$/i.test(
    stem,
  ) &&
  options.every(
    (option) =>
      option.split(' ').length <= 4 && !/[,;]|of (the above|these)|both|neither/i.test(option),
  );

function questionIn(exercise) {
  const [problem, solution = ''] = exercise.split(/<div data-type="solution"/);
  const key = /^([a-e])\.?$/i.exec(plain(`<${solution}`).replace(/^answer:? /i, ''))?.[1];
  const [stem, ...options] = problem.split(/^\d\. {2}/m).map(plain);
  const answer = key ? key.toLowerCase().charCodeAt(0) - 'a'.charCodeAt(0) : options.length;
  if (answer >= options.length || options.length < 3) return [];
  return [{ stem, options, answer, definitional: isDefinitional(stem, options) }];
}

export function readBook(clone) {
  const read = (path) => readFileSync(join(clone, path), 'utf8');
  const paths = new Set(read('SUMMARY.md').match(/contents\/\w+\.md/g));
  const pages = [...paths].map((path) => ({ path, text: read(path) }));
  return {
    files: pages.map(({ path, text }) => ({
      path,
      bytes: Buffer.from(text.replace(GLOSSARY, '').replace(EXERCISE, '')),
    })),
    questions: pages.flatMap(({ text }) => (text.match(EXERCISE) ?? []).flatMap(questionIn)),
  };
}
