import { Parser } from 'htmlparser2';
import { Problem } from '../domain/problem.js';

const MAX_DEPTH = 2000;

/** For markup on its way to a tree parser, whose time and memory grow steeply with depth. */
export function refuseDeepMarkup(markup: string, kind: 'html' | 'xml'): void {
  let depth = 0;
  const listener = {
    onopentagname(): void {
      if (++depth <= MAX_DEPTH) return;
      throw new Problem('too-large', 'Its markup is nested thousands deep. Save it as PDF.');
    },
    onclosetag: (): void => void depth--,
  };
  new Parser(listener, { xmlMode: kind === 'xml', decodeEntities: false }).end(markup);
}
