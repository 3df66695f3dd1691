// The writer's prompt, as one message for the instructor's own chat assistant.
import type { AssistantPrompt } from '../../domain/brief.js';
import { counted } from '../../domain/wording.js';
import { promptOf } from '../model/prompt.js';
import { planReadings } from '../model/readings.js';
import { describeMix, writingBackground, writingInstructions } from '../model/writer.js';
import type { QuizRequest } from '../request.js';

/** Two or three lectures, which the usual chat tools take as an attached file. */
const MATERIAL_TOKENS = 24_000;

function promptFor(request: QuizRequest): string {
  const { count, kinds } = request;
  return promptOf(
    writingInstructions(kinds),
    writingBackground(request),
    `Write ${describeMix(count, request)}, each on a different point, spread over the whole material. If it holds fewer points worth a question, write fewer: never pad. Before you reply, solve each question as a student would, and mend any whose answer could be disputed.`,
    `Reply with one JSON code block, which a program will read: {"questions": a list of ${counted(count, 'question')}}. Put no citation marks in it.`,
  );
}

/** One prompt, or one for each part of a selection that is too long for one. */
export const assistantPrompts = (request: QuizRequest): AssistantPrompt[] =>
  planReadings(request, MATERIAL_TOKENS)
    .filter(({ places }) => places > 0)
    .map(({ documents, places: count }) => ({
      text: promptFor({ ...request, documents, count }),
      count,
      paths: [...new Set(documents.map(({ path }) => path))],
    }));
