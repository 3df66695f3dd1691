// A question's tags in a file. An objective goes by its words, since ids mean nothing elsewhere.
import type { FileTags } from '../../domain/bank.js';
import { LEVELS } from '../../domain/item.js';
import { LONGEST_OBJECTIVE } from '../../domain/objectives.js';
import { shortened } from './text/read-text.js';
import { oneLine } from './writer.js';

export const TAG_NAMES = ['objective', 'level', 'use'] as const;
export type TagName = (typeof TAG_NAMES)[number];
export type TagTexts = Partial<Record<TagName, string>>;

/** Those that it has, in order. */
export const tagEntries = (tags: TagTexts): [TagName, string][] =>
  TAG_NAMES.flatMap((name) => (tags[name] ? [[name, oneLine(tags[name])]] : []));

/** Where XML has no place for them. Other programs pass over a name that they do not know. */
export const ownFields = (tags: TagTexts): Record<string, string> =>
  Object.fromEntries(tagEntries(tags).map(([name, text]) => [`itemwise_${name}`, text]));

export const inOwnFields = (field: (name: string) => string): TagTexts =>
  Object.fromEntries(TAG_NAMES.map((name) => [name, field(`itemwise_${name}`)]));

export function tagsIn(given: TagTexts, note: (what: string) => void): FileTags {
  function oneOf<Value extends string>(name: TagName, values: readonly Value[]): Value | undefined {
    const text = oneLine(given[name] ?? '');
    const value = values.find((one) => one === text.toLowerCase().replace('analyze', 'analyse'));
    if (text && !value) note(`Its ${name} "${shortened(text)}" is not ${values.join(' or ')}.`);
    return value;
  }
  const objective = oneLine(given.objective ?? '');
  if (objective.length > LONGEST_OBJECTIVE)
    note(`Its objective is cut to ${LONGEST_OBJECTIVE} characters.`);
  const [level, use] = [oneOf('level', LEVELS), oneOf('use', ['exam', 'practice'] as const)];
  return {
    ...(objective && { objective: objective.slice(0, LONGEST_OBJECTIVE) }),
    ...(level && { level }),
    ...(use && { use }),
  };
}
