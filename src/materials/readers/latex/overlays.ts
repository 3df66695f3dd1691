import type { Tokens } from './tokens.js';

const OVERLAY = /^\\(alt|temporal|only|uncover|visible|onslide|invisible)$/;

/** "<0>" and "<handout:0|beamer:0>" show on no slide. */
export const isNeverShown = (overlay: string): boolean =>
  /(^|\|)((beamer|all|presentation):)?0($|\|)/.test(overlay.replaceAll(' ', ''));

/** Beamer shows a slide in steps. Puts back what a command shows, or is false if it is no overlay. */
export function readOverlay(command: string, tokens: Tokens): boolean {
  const name = OVERLAY.exec(command)?.[1];
  if (!name) return false;
  const before = tokens.skipModifiers();
  if (name === 'onslide' && tokens.peek() !== '{') return true;
  const choices = { alt: 2, temporal: 3 }[name] ?? 1;
  const texts = Array.from({ length: choices }, () => tokens.argument());
  const overlay = before ?? tokens.skipModifiers();
  const isHidden = name === 'invisible' ? overlay === undefined : isNeverShown(overlay ?? '');
  const shown = name === 'temporal' ? texts[1] : texts[Number(isHidden)];
  // Steps that take turns in one place must not run together: 14 and then 0 is not 140.
  const turn =
    name === 'only' && tokens.peek() === '\\only' && shown?.length ? [' ', ';', ' '] : [];
  tokens.putBack(['{', ...(shown ?? []), '}', ...turn]);
  return true;
}
