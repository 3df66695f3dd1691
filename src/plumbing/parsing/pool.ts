import { type ChildProcess, fork } from 'node:child_process';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { Problem, type ProblemKind } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { memoryBytes } from '../memory.js';
import { joiningPieces, sendInPieces } from './pieces.js';

interface ParseLimits {
  seconds: number;
  megabytes: number;
  processes: number;
  /** How long a process is kept for the next call. */
  idleSeconds: number;
}

// Together the processes get at most half the memory, so that their own limit strikes first.
const share = memoryBytes() / 2 / MEGABYTE;
const processes = Math.max(1, Math.min(4, availableParallelism(), Math.floor(share / 512)));

export const PARSE_LIMITS: ParseLimits = {
  seconds: 120,
  megabytes: Math.min(1536, Math.floor(share / processes)),
  processes,
  idleSeconds: 10,
};

export interface Call {
  module: string;
  name: string;
  inputs: unknown[];
}

export type ParseResult =
  { value: unknown } | { kind: ProblemKind; message: string } | { error: unknown };

/** Wraps the function that `module` exports as `name`. It must take and give plain data. */
type Isolate = <Parser extends (...inputs: never[]) => unknown>(
  module: URL,
  name: string,
) => (...inputs: Parameters<Parser>) => Promise<Awaited<ReturnType<Parser>>>;

/**
 * Parses files in child processes, so that a parser that hangs, swells or crashes in native code
 * costs one file. A process is kept for the next file, and never keeps this one alive.
 */
export function createPool(limits: ParseLimits): Isolate {
  const idle = new Map<ChildProcess, NodeJS.Timeout>();
  const inTurn = pLimit(limits.processes);

  function take(): ChildProcess {
    for (const [child, retirement] of idle) {
      clearTimeout(retirement);
      idle.delete(child);
      if (child.connected) return child;
    }
    const child = fork(
      new URL('./child.js', import.meta.url),
      [limits.megabytes, memoryBytes()].map(String),
      {
        execArgv: [`--max-old-space-size=${limits.megabytes}`],
        env: {}, // Parsers have no need of the server's secrets.
        serialization: 'advanced',
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      },
    );
    child.unref();
    child.channel?.unref();
    return child;
  }

  function release(child: ChildProcess): void {
    const retire = (): void => {
      idle.delete(child);
      child.kill('SIGKILL');
    };
    idle.set(child, setTimeout(retire, limits.idleSeconds * 1000).unref());
  }

  function run(call: Call): Promise<ParseResult> {
    const child = take();
    return new Promise((resolve, reject) => {
      const stopListening = (): void => {
        clearTimeout(deadline);
        child.removeAllListeners('message').removeAllListeners('exit');
      };
      const giveUp = (message: string): void => {
        stopListening();
        child.kill('SIGKILL');
        resolve({ kind: 'invalid', message });
      };
      const deadline = setTimeout(() => {
        giveUp(`Reading it took over ${limits.seconds} seconds. Split it into smaller files.`);
      }, limits.seconds * 1000);
      child.removeAllListeners('error').on('error', (error) => {
        stopListening();
        reject(error);
      });
      child.once('exit', (_, signal) => {
        giveUp(
          signal === 'SIGKILL' || signal === 'SIGABRT'
            ? `Reading it took over ${limits.megabytes} MB of memory. Split it into smaller files.`
            : 'The reader crashed on it, so it may be damaged. Open it and save it again.',
        );
      });
      const finish = (outcome: ParseResult): void => {
        stopListening();
        release(child);
        resolve(outcome);
      };
      child.on('message', joiningPieces(finish));
      // A failed send means the process has died, which 'exit' reports.
      sendInPieces(call, (piece, sent) => child.send(piece, sent)).catch((error: unknown) => {
        stopListening();
        child.kill('SIGKILL');
        resolve({ error });
      });
    });
  }

  return (module, name) =>
    async (...inputs) => {
      const outcome = await inTurn(run, { module: module.href, name, inputs });
      if ('value' in outcome) return outcome.value as never;
      throw 'error' in outcome ? outcome.error : new Problem(outcome.kind, outcome.message);
    };
}

/** The one pool that course files, banks and response files share. */
export const isolated = createPool(PARSE_LIMITS);
