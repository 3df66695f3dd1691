// The one way from course files to checked questions, for the pages and the command line.
import type { ChoiceDraft, Unkeyed } from '../domain/choice-question.js';
import type { CourseDocument } from '../domain/passage.js';
import { Problem } from '../domain/problem.js';
import { createChecker } from './check-items.js';
import { otherDistractor, writeDefinitionItems } from './definitions/write-definitions.js';
import { replaceDistractor, withOption } from './model/distractor.js';
import type { Model } from './model/model.js';
import { rateInBatches, type Rating } from './model/rater.js';
import { NO_USAGE } from './model/tokens.js';
import { writeWithModel } from './model/write-with-model.js';
import type {
  ModelSettings,
  QuizRequest,
  TokenUsage,
  WritingContext,
  WrittenQuiz,
} from './request.js';
import { spreadKeys } from './spread-keys.js';

export async function writeQuiz(
  request: QuizRequest,
  context: WritingContext,
): Promise<WrittenQuiz> {
  const { model, signal, onProgress } = context;
  signal?.throwIfAborted();
  const { items, shortfall, usage } = model
    ? await writeWithModel(request, await connect(model, context), onProgress)
    : { ...writeDefinitionItems(request), usage: NO_USAGE };
  signal?.throwIfAborted();
  onProgress?.({ message: 'Checking the questions', done: 0.95 });
  return { items: checked(spreadKeys(items, request), request.documents), shortfall, usage };
}

export { estimateTokens } from './model/estimate.js';

/** The item with a new wrong option at `position`, checked again. */
export async function rewriteDistractor(
  item: ChoiceDraft,
  position: number,
  documents: CourseDocument[],
  context: WritingContext,
): Promise<{ item: ChoiceDraft; usage: TokenUsage }> {
  if (position === item.answer || item.options[position] === undefined) {
    throw new Problem('invalid', 'Choose one of the wrong options to replace.');
  }
  const model = context.model && (await connect(context.model, context));
  const changed = model
    ? await replaceDistractor(item, position, documents, model)
    : withOtherTerm(item, position, documents);
  const [result = changed] = checked([changed], documents);
  return { item: result, usage: model?.usage ?? NO_USAGE };
}

/** A concept and a difficulty for each question, a batch at a time. */
export async function* rateQuestions(
  courseTitle: string,
  questions: Unkeyed[],
  context: WritingContext,
): AsyncGenerator<Rating[]> {
  if (context.model === null)
    throw new Problem('conflict', 'No model is set up to rate questions.');
  yield* rateInBatches(courseTitle, questions, await connect(context.model, context));
}

/** The SDK is slow to load, and the definition writer has no use for it. */
async function connect(settings: ModelSettings, context: WritingContext): Promise<Model> {
  const { Model } = await import('./model/model.js');
  return new Model(settings, context);
}

function withOtherTerm(
  item: ChoiceDraft,
  position: number,
  documents: CourseDocument[],
): ChoiceDraft {
  const other = otherDistractor(item, documents);
  if (other) return withOption(item, position, other.text, other.rationale);
  throw new Problem(
    'invalid',
    'Without a model, a new option must be another term like the key, and the files hold none. Edit the option yourself.',
  );
}

function checked(items: ChoiceDraft[], documents: CourseDocument[]): ChoiceDraft[] {
  const checks = createChecker(documents)(items);
  return items.map((item, at) => ({
    ...item,
    verdicts: [...item.verdicts, ...(checks[at]?.verdicts ?? [])],
  }));
}
