// Copying a whole bank between processes would hold up both, so long lists go a slice at a time.
import { letOthersRun, slicesOf } from '../../domain/turns.js';

const SLICE = 50;
/** How far into a message lists are looked for. */
const DEPTH = 4;

/** `list` numbers a long list. The last piece has the message, in which those lists are empty. */
export type Piece = { list: number; slice: unknown[] } | { message: unknown; emptied: unknown[][] };

const isPlain = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

function piecesOf(whole: unknown): Piece[] {
  const pieces: Piece[] = [];
  const emptied: unknown[][] = [];
  function outline(value: unknown, depth: number): unknown {
    if (depth > DEPTH) return value;
    const inner = (one: unknown): unknown => outline(one, depth + 1);
    if (isPlain(value))
      return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, inner(one)]));
    if (!Array.isArray(value)) return value;
    if (value.length <= SLICE) return value.map(inner);
    for (const slice of slicesOf(value, SLICE)) pieces.push({ list: emptied.length, slice });
    emptied.push([]);
    return emptied.at(-1);
  }
  const message = outline(whole, 0);
  return [...pieces, { message, emptied }];
}

/** `send` calls back once a piece has left. */
export async function sendInPieces(
  message: unknown,
  send: (piece: Piece, sent: () => void) => void,
): Promise<void> {
  for (const piece of piecesOf(message)) {
    await new Promise<void>((sent) => send(piece, sent));
    await letOthersRun();
  }
}

/** A listener for pieces, which hands on each message once it is whole. */
export function joiningPieces(receive: (message: never) => void): (piece: Piece) => void {
  let lists: unknown[][] = [];
  return (piece) => {
    if ('slice' in piece) return void (lists[piece.list] ??= []).push(...piece.slice);
    // A copy keeps shared references, so these are the lists within the message.
    piece.emptied.forEach((list, at) => lists[at]!.forEach((one) => list.push(one)));
    lists = [];
    receive(piece.message as never);
  };
}
