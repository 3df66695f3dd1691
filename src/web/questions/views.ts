import type { Author } from '../../domain/item.js';
import { withValues } from '../../domain/kinds/calculated.js';
import { kindOf, type Key, type Response, type KindName } from '../../domain/kinds/index.js';
import type { Layout, Presentation } from '../../domain/kinds/kind.js';
import type { Presented } from '../../domain/kinds/presented.js';
import { keyInWords, sampleLayout, type Question } from '../../domain/question.js';

/** The inputs of a question's `answer` and `show` partials. */
export type QuestionView = Presented & { kind: KindName; stem: string; remark?: string };

export function presented(question: Question, as: Presentation<Key, Response>): QuestionView {
  const { kind, stem, body } = question;
  const { layout, response } = as;
  const asked = { stem: withValues(stem, layout), body };
  const remark = response !== null && kindOf(question).remark?.(response, layout);
  return {
    kind,
    stem: asked.stem,
    ...(remark && { remark }),
    ...kindOf(question).present(asked, as),
  };
}

export type KeyedView = QuestionView & {
  stimulus: string | null;
  explanation: string;
  forStaff: true;
};

/** For staff: the question as written, with its key. */
export function keyedView(question: Question): KeyedView {
  const as = {
    layout: sampleLayout(question),
    response: null,
    key: question.key,
    rationales: question.feedback.rationales,
  };
  return {
    ...presented(question, as),
    stimulus: question.stimulus && withValues(question.stimulus.text, as.layout),
    explanation: withValues(question.feedback.explanation, as.layout),
    forStaff: true,
  };
}

export function authorLabel(author: Author): string {
  if (author.kind === 'built-in') return 'Built into Itemwise';
  if (author.kind === 'model') return `Written by ${author.model}`;
  return author.kind === 'definitions'
    ? 'Written by the definition writer'
    : 'Written by an instructor';
}

/** The right answer itself, where the key in words would give only a letter. */
export function rightAnswerInWords(question: Question, layout: Layout): string {
  return keyInWords(question, { ...layout, order: [] });
}
