// With more readings than questions not all can be read, so the model chooses from an outline.
import { z } from 'zod';
import { counted } from '../../domain/wording.js';
import type { QuizRequest } from '../request.js';
import { UnusableReply } from './failures.js';
import type { Ask } from './model.js';
import { briefSection, MATERIAL_IS_NOT_ORDERS, promptOf, section } from './prompt.js';
import { apportion, type Reading } from './readings.js';

const SHORTEST_LINE = 70;
const MOST_OUTLINE_TOKENS = 8000;

const OUTLINING = `You plan a quiz on more course material than can be read for it. <material> is an outline of its numbered parts. Choose the parts that the questions will be written from: those that teach what matters most for <brief>, spread over the whole. Pass over front matter, indexes, references and exercises.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"parts": a part's number for each question. A number may be repeated}`;

/** The openings of passages from all through it. */
function outlineOf({ documents }: Reading, characters: number): string {
  const passages = documents.flatMap((document) => document.passages);
  const step = Math.ceil((passages.length * SHORTEST_LINE) / characters);
  const openings = passages
    .filter((_, at) => at % step === 0)
    .map(({ text }) => text.slice(0, SHORTEST_LINE).replace(/\s+/g, ' '));
  return [documents.map(({ path }) => path).join(', '), ...openings]
    .join(' | ')
    .slice(0, characters);
}

/** How many questions each reading is to give. Without a usable reply, as many as it had. */
export async function placesByOutline(
  ask: Ask,
  request: QuizRequest,
  readings: Reading[],
  room: number,
): Promise<number[]> {
  const characters = (4 * Math.min(room, MOST_OUTLINE_TOKENS)) / readings.length;
  const lines = readings.map((one, at) => `Part ${at + 1}: ${outlineOf(one, characters)}`);
  const { parts } = await ask(
    {
      name: 'outline',
      instructions: OUTLINING,
      reply: z.object({ parts: z.array(z.int()) }),
      replyTokens: 100 + 5 * request.count,
    },
    promptOf(
      section('material', lines.join('\n')),
      briefSection(request),
      `Choose for ${counted(request.count, 'question')}.`,
    ),
  ).catch((error: unknown) => {
    if (error instanceof UnusableReply) return { parts: [] };
    throw error;
  });
  const votes = readings.map((_, at) => parts.filter((part) => part === at + 1).length);
  return votes.some(Boolean) ? apportion(request.count, votes) : readings.map((one) => one.places);
}
