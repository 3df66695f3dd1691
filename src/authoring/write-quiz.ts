// The one way from course files to checked questions, for the pages and the command line.
import type { ChoiceDraft, Unkeyed } from '../domain/choice-question.js';
import type { CheckResult, Draft } from '../domain/item.js';
import type { CourseDocument } from '../domain/passage.js';
import { Problem } from '../domain/problem.js';
import { verdictsOn } from './check-items.js';
import { otherDistractor, writeDefinitionItems } from './definitions/write-definitions.js';
import { replaceDistractor, withOption } from './model/distractor.js';
import type { Model } from './model/model.js';
import { objectivesInPlay } from './model/prompt.js';
import { rateInBatches, type Rating } from './model/rater.js';
import { planReadings, roomForMaterial } from './model/readings.js';
import { NO_USAGE } from './model/tokens.js';
import { writeWithModel } from './model/write-with-model.js';
import type {
  ModelSettings,
  QuizRequest,
  TokenUsage,
  WritingContext,
  WrittenQuiz,
} from './request.js';
import { keySpreader } from './spread-keys.js';

export { DEFINITION_KINDS } from './definitions/write-definitions.js';

export async function writeQuiz(
  request: QuizRequest,
  context: WritingContext,
): Promise<WrittenQuiz> {
  const { signal, onProgress } = context;
  signal?.throwIfAborted();
  const items: Draft[] = [];
  const spread = keySpreader(request);
  const onWritten = async (batch: Draft[]): Promise<void> => {
    signal?.throwIfAborted();
    const added = spread(batch);
    items.push(...added);
    await context.onWritten?.(added);
  };
  if (context.model === null) {
    const { items: written, shortfall } = await fromDefinitions(request, context);
    await onWritten(written);
    return { items, spares: [], shortfall, usage: NO_USAGE };
  }
  const model = await connect(context.model, context);
  const plainData = { ...request, avoid: [], figures: [], faultOf: undefined };
  const room = roomForMaterial(context.model.contextTokens);
  const readings = await apart(context, READINGS, planReadings, plainData, room);
  const { spares, shortfall } = await writeWithModel(request, readings, model, {
    onProgress,
    onWritten: (batch) => onWritten(inCourseOrder(batch, request.documents)),
  });
  return { items, spares: spread(spares), shortfall, usage: model.usage };
}

/** Questions on one scenario stand with the first of them. */
function inCourseOrder(batch: Draft[], documents: CourseDocument[]): Draft[] {
  const leader = (draft: Draft): Draft =>
    batch.find(({ stimulus }) => stimulus && stimulus.id === draft.stimulus?.id) ?? draft;
  const placed = batch.map((draft) => {
    const first = leader(draft);
    const file = documents.findIndex(({ path }) => path === first.source?.path);
    const passage = documents[file]?.passages.findIndex(
      ({ locator }) => locator === first.source?.locator,
    );
    return { draft, file, passage: passage ?? -1, written: batch.indexOf(first) };
  });
  return placed
    .sort((a, b) => a.file - b.file || a.passage - b.passage || a.written - b.written)
    .map(({ draft }) => draft);
}

const DEFINITIONS = new URL('./definitions/write-definitions.js', import.meta.url);
const READINGS = new URL('./model/readings.js', import.meta.url);
const CHECKS = new URL('./check-items.js', import.meta.url);

async function apart<Work extends (...inputs: never[]) => unknown>(
  { isolate }: WritingContext,
  module: URL,
  work: Work,
  ...inputs: Parameters<Work>
): Promise<ReturnType<Work>> {
  return (await (isolate?.<Work>(module, work.name) ?? work)(...inputs)) as ReturnType<Work>;
}

/** This writer cannot read an objective, so it searches for its words as it does for a topic. */
async function fromDefinitions(
  request: QuizRequest,
  context: WritingContext,
): Promise<Pick<WrittenQuiz, 'items' | 'shortfall'>> {
  const chosen = request.objectiveIds.length > 0 ? objectivesInPlay(request) : [];
  const topics = [...request.topics, ...chosen.map(({ text }) => text)];
  const objectiveId = topics.length === 1 ? (chosen[0]?.id ?? null) : null;
  const plainData = { ...request, topics, faultOf: undefined };
  const { items, shortfall } = await apart(context, DEFINITIONS, writeDefinitionItems, plainData);
  const tags = { objectiveId, use: request.use };
  return { shortfall, items: items.map((one) => ({ ...one, tags: { ...one.tags, ...tags } })) };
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
    : await withOtherTerm(item, position, documents, context);
  return { item: await checked(changed, documents, context), usage: model?.usage ?? NO_USAGE };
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

async function withOtherTerm(
  item: ChoiceDraft,
  position: number,
  documents: CourseDocument[],
  context: WritingContext,
): Promise<ChoiceDraft> {
  const other = await apart(context, DEFINITIONS, otherDistractor, item, documents);
  if (other) return withOption(item, position, other.text, other.rationale);
  throw new Problem(
    'invalid',
    'Without a model, a new option must be another term like the key, and the files hold none. Edit the option yourself.',
  );
}

/** A model's own second opinion stands. */
async function checked(
  item: ChoiceDraft,
  documents: CourseDocument[],
  context: WritingContext,
): Promise<ChoiceDraft> {
  const found = await apart(context, CHECKS, verdictsOn, item, documents);
  const isNew = ({ check }: CheckResult): boolean =>
    item.verdicts.every((one) => one.check !== check);
  return { ...item, verdicts: [...item.verdicts, ...found.filter(isNew)] };
}
