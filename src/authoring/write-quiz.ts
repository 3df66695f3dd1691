// The one way from course files to checked questions, for the pages and the command line.
import type { DraftItem } from '../domain/item.js';
import type { CourseDocument } from '../domain/passage.js';
import { Problem } from '../domain/problem.js';
import { replaceDistractor } from './model/distractor.js';
import { estimateUsage } from './model/estimate.js';
import { Model } from './model/model.js';
import { NO_USAGE } from './model/tokens.js';
import { writeWithModel } from './model/write-with-model.js';
import type {
  ModelSettings,
  QuizRequest,
  TokenUsage,
  WritingContext,
  WrittenQuiz,
} from './request.js';

const noModel = (): Problem => new Problem('invalid', 'No model is configured. Set OPENAI_MODEL.');

export async function writeQuiz(
  request: QuizRequest,
  context: WritingContext,
): Promise<WrittenQuiz> {
  if (!context.model) throw noModel();
  const { items, shortfall, usage } = await writeWithModel(request, context.model, context);
  return { items, shortfall, usage };
}

/** What `writeQuiz` is likely to use. It calls no model. */
export function estimateTokens(request: QuizRequest, model: ModelSettings | null): TokenUsage {
  return model ? estimateUsage(request, model) : NO_USAGE;
}

/** The item with a new wrong option at `position`, checked again. */
export async function rewriteDistractor(
  item: DraftItem,
  position: number,
  documents: CourseDocument[],
  context: WritingContext,
): Promise<{ item: DraftItem; usage: TokenUsage }> {
  if (position === item.answer || item.options[position] === undefined) {
    throw new Problem('invalid', 'Choose one of the wrong options to replace.');
  }
  if (!context.model) throw noModel();
  const model = new Model(context.model, context);
  return { item: await replaceDistractor(item, position, documents, model), usage: model.usage };
}
