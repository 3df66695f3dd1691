import { oneLine } from './writer.js';

/** An option's position, from its letter. */
export const placeOf = (letter = ''): number => parseInt(letter, 36) - 10;

/** The position that an answer such as "C) Basalt" names, if its letter and its text agree. */
export function byLetterAndText(answer: string, options: string[]): number[] {
  const [label = '', letter] = /^\(?([a-z]) ?[-.):]/i.exec(answer) ?? [];
  const [said, option] = [answer.slice(label.length), options[placeOf(letter)]];
  const loosely = (text: string): string => oneLine(text).toLowerCase();
  return option && loosely(option) === loosely(said) ? [placeOf(letter)] : [];
}

/** "A, C" asks for both, and "A or C" accepts either. */
export const wantsAll = (answer: string, places: number[]): boolean =>
  new Set(places).size > 1 && !/\sor\s/i.test(answer);
