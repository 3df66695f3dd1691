// A word or phrase. The response is the text as typed.
import { z } from 'zod';
import { creditSchema, valueOf, type Kind } from './kind.js';

export interface TextKey {
  /** With `wildcard`, a "*" in the text stands for any characters. */
  answers: { text: string; credit: number; wildcard?: boolean }[];
  /** Capitals, accents and the spaces between words must match too. */
  exact: boolean;
}

const tidy = (text: string): string =>
  text.normalize('NFC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ').trim();

/** Only Latin, Greek and Cyrillic accents go: in other scripts such marks are letters. */
const forgiving = (text: string): string =>
  tidy(text)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    // Between digits a space counts: "1 2" is not "12".
    .replace(/(?<!\d) | (?!\d)/g, '');

function matchesPattern(given: string, pattern: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return given === first;
  let from = first.length;
  for (const piece of rest) {
    const at = given.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return given.startsWith(first) && given.slice(from).endsWith(last);
}

const rightTexts = ({ answers }: TextKey): string[] =>
  answers.flatMap(({ text, credit }) => (credit === 1 ? text : []));

export const shortText: Kind<object, TextKey, string> = {
  label: 'Short text',
  body: z.object({}),
  key: z.object({
    answers: z
      .array(
        z.object({
          text: z.string().max(1000, 'An accepted answer has at most 1,000 characters.'),
          credit: creditSchema,
          wildcard: z.boolean().optional(),
        }),
      )
      .max(200),
    exact: z.boolean(),
  }),
  fault: ({ key }) =>
    rightTexts(key).some((one) => one.trim()) ? null : 'Give an accepted answer.',
  parts: () => [],
  deal: () => ({ order: [] }),
  present: (_question, { response, key }) => ({
    typed: response ?? '',
    ...(key && { rightAnswer: rightTexts(key).join(' or ') }),
  }),

  parse: (fields) => valueOf(fields),
  partsIn: () => [],
  credit({ answers, exact }, typed) {
    const plain = exact ? tidy : forgiving;
    const given = plain(typed);
    const met = answers.filter((answer) =>
      answer.wildcard ? matchesPattern(given, plain(answer.text)) : given === plain(answer.text),
    );
    return Math.max(0, ...met.map(({ credit }) => credit));
  },
  rightAnswer: (key) => rightTexts(key)[0] ?? null,

  describe: (typed) => typed,
  describeKey: (key) =>
    rightTexts(key)
      .map((one) => `“${one}”`)
      .join(' or '),

  category: (typed, _layout, key) => (key?.exact ? tidy(typed) : tidy(typed).toLowerCase()),
  accepting: (key, category, alone) => ({
    ...key,
    answers: [...(alone ? [] : key.answers), { text: category, credit: 1 }],
  }),
};
