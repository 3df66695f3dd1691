// `generate --prompt` and `generate --reply`.
import { NO_USAGE } from '../authoring/model/tokens.js';
import type { QuizRequest, WrittenQuiz } from '../authoring/request.js';
import { decodeText } from '../archives/text.js';
import { assistantPrompts, checkedReply } from '../workflows/authoring/assistant-steps.js';
import { readInput } from './files.js';
import { printResult } from './terminal.js';

const LARGEST_REPLY_MB = 2;

export async function printPrompts(request: QuizRequest, json = false): Promise<unknown> {
  const prompts = assistantPrompts(request);
  console.error('The prompt holds the text of your files, which goes to your own provider.');
  if (json) return printResult(JSON.stringify({ prompts }, null, 2));
  if (prompts.length === 1) return printResult(prompts[0]!.text);
  console.error(
    `It is too long for one message, so it comes in ${prompts.length} parts. Give each to a new chat, and save all the replies in one file.`,
  );
  const parts = prompts.map(({ text }, at) => `===== Part ${at + 1} =====\n\n${text}`);
  return printResult(parts.join('\n\n'));
}

export async function readReply(file: string, request: QuizRequest): Promise<WrittenQuiz> {
  const reply = decodeText(await readInput(file, LARGEST_REPLY_MB));
  return { ...checkedReply(reply, request), spares: [], usage: NO_USAGE };
}
