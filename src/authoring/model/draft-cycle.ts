// One concept's way from draft to approved question: write, inspect, judge, solve, revise once.
import type { Citation } from '../../domain/passage.js';
import type { QuestionSet } from '../flaws/repeats.js';
import { cite } from './citation.js';
import { UnusableReply } from './failures.js';
import { type Fault, FAULTS, type Finding } from './faults.js';
import { avoidSections, exampleSections, type Feedback, withKey } from './feedback.js';
import { inspect } from './inspection.js';
import { disputeOf, judge, solve } from './judges.js';
import type { Ask } from './model.js';
import type { Concept } from './planner.js';
import { promptOf } from './prompt.js';
import { arranged, type Draft, writeDraft } from './writer.js';

export interface DraftRequest {
  concept: Concept;
  brief: string;
  /** As it stood when this draft began. */
  feedback: Feedback;
  /** Where the judges see the key. It is moved again when the quiz is put together. */
  keyPosition: number;
  /** Questions that were there before the job began. */
  known: QuestionSet;
  onStep: (step: 'Writing' | 'Judging' | 'Revising' | 'Solving') => void;
}

export interface Approved {
  concept: Concept;
  draft: Draft;
  source: Citation;
  difficulty: number;
  hasCues: boolean;
}

export interface DraftOutcome {
  concept: Concept;
  draft: Draft | null;
  revised: boolean;
  /** Algorithm 1's "good": the first judge kept it, whatever the final judge then said. */
  good: boolean;
  /** For each time the final judge solved it, whether it chose the key. */
  agreements: boolean[];
  approved: Approved | null;
  fault: Fault | null;
  unusable: UnusableReply | null;
}

export async function draftQuestion(ask: Ask, request: DraftRequest): Promise<DraftOutcome> {
  const { concept, brief, feedback, keyPosition, onStep } = request;
  const background = promptOf(
    brief,
    exampleSections(feedback),
    avoidSections(feedback, concept.name),
  );
  const outcome: DraftOutcome = {
    concept,
    draft: null,
    revised: false,
    good: false,
    agreements: [],
    approved: null,
    fault: null,
    unusable: null,
  };
  try {
    onStep('Writing');
    const draft = (outcome.draft = await writeDraft(ask, background, concept));
    let findings = await review(ask, request, draft, outcome);
    if (findings.length > 0 && findings.every(({ fault }) => FAULTS[fault].repairable)) {
      onStep('Revising');
      const notes = findings.map(({ note }) => note);
      outcome.revised = true;
      outcome.draft = await writeDraft(ask, background, concept, { draft, notes, keyPosition });
      findings = await review(ask, request, outcome.draft, outcome);
    }
    return { ...outcome, fault: findings[0]?.fault ?? null };
  } catch (error) {
    if (!(error instanceof UnusableReply)) throw error;
    return { ...outcome, fault: 'unusable-reply', unusable: error };
  }
}

/** Runs the checks, cheapest first, noting in `outcome` how far the draft got. */
async function review(
  ask: Ask,
  { concept, brief, feedback, keyPosition, known, onStep }: DraftRequest,
  draft: Draft,
  outcome: DraftOutcome,
): Promise<Finding[]> {
  const question = arranged(draft, keyPosition);
  const { findings, cues } = inspect(question, concept.excerpt);
  if (known.findRepeat(question)) findings.unshift({ fault: 'repeat', note: '' });
  if (findings.length > 0) return [...findings, ...cues];
  const source = await cite(ask, concept.excerpt, draft.quote, question);
  if (!source) {
    const note = 'Ask about something the excerpt says, and copy the quote from it word for word.';
    return [{ fault: 'no-quote', note }, ...cues];
  }

  onStep('Judging');
  const subject = `${concept.name} ${withKey(question)}`;
  const background = promptOf(brief, avoidSections(feedback, subject));
  const objection = await judge(ask, background, concept.excerpt, question, source.quote);
  if (objection) return [objection, ...cues];
  if (cues.length > 0 && !outcome.revised) return cues;
  outcome.good = true;

  onStep('Solving');
  const solved = await solve(ask, concept.excerpt, question);
  outcome.agreements.push(solved.choice === keyPosition);
  if (!solved.fitsCourse) return [{ fault: 'not-in-materials', note: solved.working }];
  const dispute = disputeOf(solved, question);
  if (dispute) return [dispute];
  const { difficulty } = solved;
  outcome.approved = { concept, draft, source, difficulty, hasCues: cues.length > 0 };
  return [];
}
