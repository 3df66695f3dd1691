// One call's drafts, from the writer through the rules to the judge and the blind solver.
import { imagesOfQuestion } from '../../domain/images.js';
import type { Draft } from '../../domain/item.js';
import type { Question } from '../../domain/question.js';
import type { QuizRequest } from '../request.js';
import type { Inspected } from './inspection.js';
import { judge } from './judge.js';
import type { Ask } from './model.js';
import { briefSection, promptOf } from './prompt.js';
import { around } from './readings.js';
import { paperOf } from './shown.js';
import { KEY_CONFIRMED, solve } from './solver.js';
import { turnedDownSection } from './writer.js';

const ON_PICTURES = `The pictures are the questions' images, in order, exactly as students see them. A question fails if its picture is cut off where it matters, or if the picture or its description states the answer.`;

export type Sound = Inspected & { question: Draft; unaided: Question };

export const isSound = (draft: Inspected): draft is Sound => draft.findings.length === 0;

/** Adds to each draft what the two hold against it. They work at once, and apart. */
export async function review(
  ask: Ask,
  request: QuizRequest,
  drafts: Sound[],
): Promise<Inspected[]> {
  if (drafts.length === 0) return [];
  const questions = drafts.map(({ question }) => question);
  const material = around(
    request.documents,
    questions.flatMap(({ source }) => source ?? []),
  );
  const background = promptOf(briefSection(request), turnedDownSection(request));
  const unaided = drafts.map((draft) => draft.unaided);
  const names = new Set(questions.flatMap(imagesOfQuestion).map(({ name }) => name));
  const pictures = [...names].map(
    (name) => request.figures!.find((one) => one.name === name)!.bytes,
  );
  const seeing: Ask = (task, prompt) =>
    ask(task, promptOf(prompt, pictures.length > 0 ? ON_PICTURES : ''), pictures);
  const calls = [
    judge(seeing, background, questions, material),
    solve(seeing, unaided, material),
  ] as const;
  // A reply that is being paid for must reach the journal, even if the other call fails.
  await Promise.allSettled(calls);
  const [objections, solutions] = await Promise.all(calls);
  return drafts.map((draft, at) => {
    const [objection, solution] = [objections[at], solutions[at]];
    const findings = objection ? [objection] : [];
    if (solution?.dispute) findings.push({ fault: 'wrong-key', note: solution.dispute });
    else if (solution) draft.question.checks.unshift(KEY_CONFIRMED);
    else if (paperOf(draft.unaided, { order: [] }).wanted !== null)
      findings.push({ fault: 'unusable-reply', note: '' });
    return { ...draft, findings };
  });
}
