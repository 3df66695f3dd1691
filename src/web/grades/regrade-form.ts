// What the regrade page's form proposes.
import { stringify } from 'node:querystring';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import type { ItemVersion } from '../../domain/item.js';
import { kindOf, type Key } from '../../domain/kinds/index.js';
import type { Part } from '../../domain/kinds/kind.js';
import { Problem } from '../../domain/problem.js';
import type { Question } from '../../domain/question.js';
import { seal, unseal } from '../../plumbing/secrets.js';
import type { RegradeRequest } from '../../workflows/grades/regrade.js';
import { checkbox, repeated } from '../fields.js';

export const regradeForm = z.object({
  rule: z.enum(['accept', 'credit', 'drop']).optional(),
  /** The options ticked as right. */
  accept: repeated,
  /** A key from the editor, packed. */
  key: z.string().default(''),
  neverLower: checkbox,
  spare: repeated,
});
export type RegradeForm = z.infer<typeof regradeForm>;

/** Sealed, since it travels in an address and addresses are logged. */
export const packKey = (key: Key): string =>
  seal('proposed key', deflateRawSync(JSON.stringify(key)).toString('base64'));

export function unpackKey(item: Question, packed: string): Key {
  const deflated = unseal('proposed key', packed, z.string());
  const key =
    deflated &&
    kindOf(item).key.safeParse(
      JSON.parse(inflateRawSync(Buffer.from(deflated, 'base64')).toString()),
    ).data;
  if (key) return key;
  throw new Problem('invalid', 'The new key did not arrive whole. Edit the question again.');
}

/** The options that can be ticked as right, or none if the key changes in the editor. */
export function tickableOptions(
  item: Question,
  key = item.key,
): { options: Part[]; rightIds: string[] } {
  const kind = kindOf(item);
  return (kind.accepting && kind.choices?.(item.body, key)) ?? { options: [], rightIds: [] };
}

/** The question's own key stays first if it is still accepted. */
function proposedKey(item: Question, { accept, key }: RegradeForm): Key | null {
  const edited = key ? unpackKey(item, key) : null;
  if (accept.length === 0) return edited;
  const base = edited ?? item.key;
  const { rightIds } = tickableOptions(item, base);
  const keepsAll = rightIds.every((id) => accept.includes(id));
  const ordered = [...new Set([...rightIds.filter((id) => accept.includes(id)), ...accept])];
  return ordered.reduce(
    (held, id, at) => kindOf(item).accepting?.(held, id, at === 0 && !keepsAll) ?? held,
    base,
  );
}

/** Null until the form proposes something. `item` has its key as it stands. */
export function requestOf(item: ItemVersion, form: RegradeForm): RegradeRequest | null {
  const { rule = 'accept', neverLower, spare: spared } = form;
  const common = { wordingId: item.wordingId, neverLower, spared };
  if (rule !== 'accept') return { ...common, rule: { kind: rule } };
  const key = proposedKey(item, form);
  return key && { ...common, rule: { kind: 'rekey', key } };
}

export function queryOf({ rule = 'accept', accept, key, neverLower, spare }: RegradeForm): string {
  return stringify({
    rule,
    accept,
    spare,
    ...(key && { key }),
    ...(neverLower && { neverLower: 'on' }),
  });
}
