// The few paragraphs of a course that bear on a question. Indexing a book takes seconds.
import { groupBy } from '../domain/grouping.js';
import type { CourseDocument, Passage } from '../domain/passage.js';
import { partsOf, type Question } from '../domain/question.js';
import { createSearch } from '../materials/search.js';
import { sentences } from '../materials/words.js';
import { withoutSetWork } from './second-opinion.js';

const PIECE_LENGTH = 450;
/** A small model's context gets four pieces, and a hosted one's the most. */
const CONTEXT_TOKENS_A_PIECE = 2048;
const MOST_PIECES = 10;

function piecesOf({ locator, text }: Passage): Passage[] {
  const pieces = [''];
  for (const line of text.split('\n')) {
    for (const [at, sentence] of sentences(line).entries()) {
      const last = pieces.pop()!;
      if (last.length + sentence.length > PIECE_LENGTH) pieces.push(last, sentence);
      else pieces.push(`${last}${at === 0 ? '\n' : ' '}${sentence}`);
    }
  }
  return pieces.filter(Boolean).map((piece) => ({ locator, text: piece.trim() }));
}

/** For each question, found by what a student sees of it and never by its key. */
export function excerptsFor(
  documents: CourseDocument[],
  questions: Question[],
  contextTokens: number,
): CourseDocument[][] {
  const search = createSearch(
    withoutSetWork(documents).map(({ path, passages }) => ({
      path,
      passages: passages.flatMap(piecesOf),
    })),
  );
  const most = Math.min(MOST_PIECES, Math.floor(contextTokens / CONTEXT_TOKENS_A_PIECE));
  return questions.map((question) => {
    const asked = [
      question.stimulus?.text,
      question.stem,
      ...partsOf(question).map(({ text }) => text),
    ];
    return [...groupBy(search(asked.join(' '), most), ({ path }) => path)].map(([path, found]) => ({
      path,
      passages: found.map(({ locator, text }) => ({ locator, text })),
    }));
  });
}
