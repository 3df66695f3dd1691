// What a simulated student puts in an attempt's form, given the key that an instructor downloads.
import { z } from 'zod';
import { uniform } from '../faults.js';
import type { Page } from './browser.js';
import { parseHtml, textIn, type Element } from './html.js';

export const answerKey = z.object({
  accessCode: z.string().default(''),
  items: z.array(
    z.object({
      id: z.string(),
      stem: z.string().default(''),
      keyIds: z.array(z.string()),
      /** A text, the options to tick, or what each gap or prompt takes. */
      rightAnswer: z
        .union([z.string(), z.array(z.string()), z.record(z.string(), z.string())])
        .nullish(),
      key: z.object({ formula: z.string().optional() }).default({}),
    }),
  ),
});
export type AnswerKey = z.infer<typeof answerKey>;
/** `edge` is added to the student's ability. */
type KeyedItem = AnswerKey['items'][number] & { edge: number };

const ESSAYS = {
  sound:
    'A simulated answer that states the principle, applies it to the case and draws the conclusion.',
  thin: 'A simulated answer that names the topic, and stops there.',
};

const normal = (...keys: string[]): number =>
  Math.sqrt(-2 * Math.log(1 - uniform(...keys, 'radius'))) *
  Math.cos(2 * Math.PI * uniform(...keys, 'angle'));

/** By a two-parameter logistic model seeded with the ids. A question's parts are equally hard. */
function knows(studentId: string, itemId: string, edge: number, partId = 'knows'): boolean {
  const ability = normal(studentId, 'ability') + edge;
  const discrimination = Math.exp(0.3 + 0.4 * normal(itemId, 'discrimination'));
  const difficulty = -0.4 + 0.9 * normal(itemId, 'difficulty');
  const chance = 1 / (1 + Math.exp(-discrimination * (ability - difficulty)));
  return uniform(studentId, itemId, partId) < chance;
}

export function choose(
  studentId: string,
  itemId: string,
  optionIds: string[],
  keyIds: string[],
  partId?: string,
  edge = 0,
): string {
  const isRight = knows(studentId, itemId, edge, partId);
  const candidates = optionIds.filter((id) => keyIds.includes(id) === isRight);
  // A race of exponential times picks each option in proportion to its pull.
  const time = (id: string): number =>
    -Math.log(1 - uniform(studentId, itemId, id)) / Math.exp(normal(itemId, id, 'pull'));
  return candidates.sort((a, b) => time(a) - time(b))[0] ?? optionIds[0] ?? '';
}

/** Mistakes that several students share, so that there is something to group. */
function slipsOf(right: string): string[] {
  if (Number.isNaN(Number(right))) return [`${right}s`, right.slice(0, -1), 'not sure'];
  return [2, 0.5, 10].map((factor) =>
    String(Number((factor * Number(right) || factor).toPrecision(4))),
  );
}

const NUMBER = /\{\{(\w+)\}\}|-?\d+(?:\.\d+)?/g;

/** Pairs the stem's numbers on the page with those in the key's stem, where variables stand. */
async function calculate(formula: string, { stem }: KeyedItem, question: Element): Promise<string> {
  const { evaluate } = await import('mathjs/number');
  // Spaced out, or the two numbers of a fraction would read as one.
  const html = (question.querySelector('.stem') ?? question).innerHTML.replaceAll('<', ' <');
  const shown = textIn(parseHtml(html).body).match(NUMBER) ?? [];
  const values = [...stem.matchAll(NUMBER)].flatMap(([, name], at) =>
    name ? [[name, Number(shown[at])] as const] : [],
  );
  try {
    return String(evaluate(formula, Object.fromEntries(values)));
  } catch {
    // A variable that stands only in a scenario or a picture is not found.
    return '0';
  }
}

async function answerIn(
  question: Element,
  name: string,
  studentId: string,
  item: KeyedItem,
): Promise<string | string[]> {
  const { id, rightAnswer, keyIds, key, edge } = item;
  const partId = name.split('-')[2];
  const controls = question.querySelectorAll(`[name="${name}"]`);
  const offered = question
    .querySelectorAll(`[name="${name}"]:is([type=radio], [type=checkbox]), [name="${name}"] option`)
    .flatMap((one) => one.getAttribute('value') || []);
  if (Array.isArray(rightAnswer))
    return offered.filter((one) => rightAnswer.includes(one) === knows(studentId, id, edge, one));
  const right = typeof rightAnswer === 'string' ? rightAnswer : (rightAnswer?.[partId ?? ''] ?? '');
  if (offered.length > 0)
    return choose(studentId, id, offered, partId ? [right] : keyIds, partId, edge);
  if (controls[0]?.localName === 'textarea')
    return knows(studentId, id, edge) ? ESSAYS.sound : ESSAYS.thin;
  const typed = key.formula ? await calculate(key.formula, item, question) : right;
  return choose(studentId, id, [typed, ...slipsOf(typed)], [typed], partId, edge);
}

export async function answersOn(
  page: Page,
  studentId: string,
  { items }: AnswerKey,
  edgeOn: (itemId: string) => number = () => 0,
): Promise<Record<string, string | string[]>> {
  const answers: Record<string, string | string[]> = {};
  for (const control of page.document.querySelectorAll(
    ':is(#attempt, #practise) [name^="answer-"]',
  )) {
    const name = control.getAttribute('name') ?? '';
    const item = items.find(({ id }) => id === name.split('-')[1]);
    const question = control.closest('fieldset') ?? page.document.body;
    if (item)
      answers[name] ??= await answerIn(question, name, studentId, {
        ...item,
        edge: edgeOn(item.id),
      });
  }
  return answers;
}
