// The table of kinds. Outside a kind's module, partials and codecs, no code asks which it is.
import { blanks } from './blanks.js';
import { calculated } from './calculated.js';
import { essay } from './essay.js';
import type { Kind } from './kind.js';
import { matching } from './matching.js';
import { multiple } from './multiple.js';
import { numeric } from './numeric.js';
import { single } from './single.js';
import { shortText } from './text.js';

export const KINDS = {
  single,
  multiple,
  numeric,
  calculated,
  text: shortText,
  blanks,
  matching,
  essay,
};

export type KindName = keyof typeof KINDS;
export const KIND_NAMES = Object.keys(KINDS) as KindName[];

/** What a student may see of a question, beside its stem. */
export type Body<K extends KindName = KindName> = Parameters<(typeof KINDS)[K]['parts']>[0];
/** What they may not. */
export type Key<K extends KindName = KindName> = Parameters<(typeof KINDS)[K]['credit']>[0];
export type Response<K extends KindName = KindName> = Parameters<(typeof KINDS)[K]['credit']>[1];

export const kindOf = ({ kind }: { kind: KindName }): Kind<Body, Key, Response> => KINDS[kind];
