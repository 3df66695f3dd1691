import { format } from 'node:util';
import { printable } from '../domain/plain-text.js';

/** Commands print names and text from files, which must not be able to drive the terminal. */
export function guardConsole(): void {
  for (const name of ['log', 'error'] as const) {
    const write = console[name].bind(console);
    console[name] = (...values: unknown[]) => write(printable(format(...values)));
  }
}

/** Prints a command's result, in full before a failure can end the process. */
export function printResult(text: string): Promise<unknown> {
  return new Promise((written) => process.stdout.write(`${printable(text)}\n`, written));
}
