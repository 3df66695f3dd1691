import { sentences } from '../words.js';

/** About a third of a printed page: enough to judge a question by, and short enough to read. */
const MAX_LENGTH = 2000;
const HEADING_ROOM = 300;

/** Joins blocks into passages of about equal length, cutting a block only if it is too long. */
export function packBlocks(blocks: string[]): string[] {
  return pack(blocks.flatMap(cutBlock), '\n\n', MAX_LENGTH);
}

function pack(pieces: string[], separator: string, limit: number): string[] {
  const total = pieces.reduce((sum, piece) => sum + piece.length + separator.length, 0);
  const even = total / Math.ceil(total / limit);
  const packed: string[] = [];
  for (const piece of pieces) {
    const last = packed.at(-1);
    const joined = `${last}${separator}${piece}`;
    const joins =
      last !== undefined &&
      (joined.length <= limit
        ? last.length < even
        : last.length < HEADING_ROOM && last.startsWith('#'));
    if (joins) packed[packed.length - 1] = joined;
    else packed.push(piece);
  }
  return packed;
}

function cutBlock(block: string): string[] {
  if (block.length <= MAX_LENGTH) return [block];
  const lines = block.split('\n');
  // Each piece of code gets the fences again, and each piece of a table its header.
  const isCode = /^(```|~~~)/.test(block);
  const isTable = block.startsWith('| ') && block.indexOf('--- |\n') < MAX_LENGTH / 2;
  const head = lines.splice(0, isCode ? 1 : isTable ? 2 : 0);
  const foot = isCode ? lines.splice(-1) : [];
  return pack(lines.flatMap(cutLine), '\n', MAX_LENGTH).map((body) =>
    [...head, body, ...foot].join('\n'),
  );
}

const WITHIN_LIMIT = new RegExp(`.{1,${MAX_LENGTH}}(?=\\s|$)|.{1,${MAX_LENGTH}}`, 'gu');

function cutLine(line: string): string[] {
  if (line.length <= MAX_LENGTH) return [line];
  const pieces = sentences(line).flatMap((sentence) => sentence.match(WITHIN_LIMIT) ?? []);
  return pack(pieces, ' ', MAX_LENGTH);
}
