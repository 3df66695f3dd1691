// A single-choice question in the plain form that writers, flaw rules and simple formats use.
import { NO_TAGS, type Author, type CheckResult, type Draft } from './item.js';
import type { Citation } from './passage.js';
import { isKind, newPartId, type Question } from './question.js';

/** All text is Markdown with TeX. */
export interface ChoiceQuestion {
  stem: string;
  options: string[];
  /** 0-based position of the key. */
  answer: number;
}

export type Unkeyed = Omit<ChoiceQuestion, 'answer'>;

export interface ChoiceDraft extends ChoiceQuestion {
  explanation: string;
  /** Why each option is wrong, in the order of `options`; empty at the key. */
  rationales: string[];
  concept: string;
  source: Citation | null;
  author: Author;
  verdicts: CheckResult[];
  judgedDifficulty: number | null;
}

export type Explained = ChoiceQuestion & Pick<ChoiceDraft, 'explanation' | 'rationales'>;

/** Null for a question of another kind. Of several accepted options, the first is the answer. */
export function asChoice(question: Question): Explained | null {
  if (!isKind(question, 'single')) return null;
  const { stem, body, key, feedback } = question;
  return {
    stem,
    options: body.options.map(({ text }) => text),
    answer: body.options.findIndex(({ id }) => id === key.accepted[0]),
    explanation: feedback.explanation,
    rationales: body.options.map(({ id }) => feedback.rationales[id] ?? ''),
  };
}

/** The single-choice questions among these, without their feedback. */
export function choicesAmong(questions: Question[]): ChoiceQuestion[] {
  return questions.flatMap((question) => {
    const choice = asChoice(question);
    return choice ? { stem: choice.stem, options: choice.options, answer: choice.answer } : [];
  });
}

export function fromChoice(
  { stem, options: texts, answer, explanation, rationales }: Explained,
  idAt: (position: number) => string = newPartId,
): Question<'single'> {
  const options = texts.map((text, at) => ({ id: idAt(at), text }));
  const key = options[answer];
  if (key === undefined) throw new Error('A question has a key that is not among its options.');
  const reasons = options.flatMap(({ id }, at) =>
    rationales[at] ? [[id, rationales[at]] as const] : [],
  );
  return {
    kind: 'single',
    stimulus: null,
    stem,
    body: { options },
    key: { accepted: [key.id] },
    feedback: { explanation, rationales: Object.fromEntries(reasons) },
    points: 1,
    keepOrder: false,
  };
}

export function fromChoiceDraft(draft: ChoiceDraft, idAt?: (position: number) => string): Draft {
  const { concept, judgedDifficulty, source, author, verdicts } = draft;
  const tags = { ...NO_TAGS, concept, judgedDifficulty };
  return { ...fromChoice(draft, idAt), source, author, tags, checks: verdicts };
}

export function asChoiceDraft(draft: Draft): ChoiceDraft | null {
  const { source, author, tags, checks } = draft;
  const choice = asChoice(draft);
  const { concept, judgedDifficulty } = tags;
  return choice && { ...choice, concept, judgedDifficulty, source, author, verdicts: checks };
}
