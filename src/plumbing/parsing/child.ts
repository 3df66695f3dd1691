// The process that pool.ts starts: one call in, one outcome out.
import { Worker } from 'node:worker_threads';
import { Problem } from '../../domain/problem.js';
import { joiningPieces, sendInPieces } from './pieces.js';
import type { Call, ParseResult } from './pool.js';

new Worker(new URL('./watchdog.js', import.meta.url), { argv: process.argv.slice(2) }).unref();

async function answer({ module, name, inputs }: Call): Promise<ParseResult> {
  try {
    const parsers = (await import(module)) as Record<string, (...inputs: unknown[]) => unknown>;
    return { value: await parsers[name]!(...inputs) };
  } catch (error) {
    // An error loses its class on the way.
    return error instanceof Problem ? { kind: error.kind, message: error.message } : { error };
  }
}

async function reply(call: Call): Promise<void> {
  await sendInPieces(await answer(call), (piece, sent) => process.send?.(piece, sent));
}

process.on(
  'message',
  joiningPieces((call: Call) => void reply(call)),
);
