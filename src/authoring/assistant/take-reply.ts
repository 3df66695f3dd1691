// A pasted reply goes through the model writer's rules, with no model to judge or mend it.
import type { Author, Draft } from '../../domain/item.js';
import { counted } from '../../domain/wording.js';
import { QuestionSet } from '../flaws/question-set.js';
import { FAULTS, type Fault } from '../model/faults.js';
import { inspectDrafts, type Inspected } from '../model/inspection.js';
import { gistOf } from '../model/shown.js';
import type { QuizRequest } from '../request.js';
import { keySpreader } from '../spread-keys.js';
import { draftsInReply } from './reply.js';

const AUTHOR: Author = { kind: 'model', model: "the instructor's own assistant" };

/** An edit mends these, so the question is kept with a note. */
const NOTED: Fault[] = ['cue', 'weak-options', 'off-brief'];

export interface TakenReply {
  items: Draft[];
  /** A line for each question that was left out, under a count. Null if none was. */
  shortfall: string | null;
}

/** The question with its notes, or why it is left out. */
function outcomeOf({ question, findings }: Inspected, known: QuestionSet): Draft | string {
  if (question === null) return findings.map(({ note }) => note).join(' ');
  const faults = findings.map(({ fault }) => fault).filter((fault) => !NOTED.includes(fault));
  if (known.findRelative(question)) faults.unshift('repeat');
  if (faults[0]) return `Left out because ${FAULTS[faults[0]].reason}.`;
  const notes = findings
    .filter(({ note }) => question.checks.every(({ message }) => message !== note))
    .map(({ fault }) => ({
      check: fault,
      passed: false,
      message: `Note that ${FAULTS[fault].reason}.`,
    }));
  return { ...question, checks: [...question.checks, ...notes] };
}

export function takeReply(reply: string, request: QuizRequest): TakenReply {
  const pasted = draftsInReply(reply);
  const drafts = pasted.flatMap((one) => ('draft' in one ? one.draft : []));
  const inspected = inspectDrafts(drafts, request, AUTHOR).values();
  const known = new QuestionSet([...request.avoid, ...request.existing, ...request.rejected]);
  const items: Draft[] = [];
  const lines: string[] = [];
  for (const [at, one] of pasted.entries()) {
    const outcome = 'draft' in one ? outcomeOf(inspected.next().value!, known) : one.reason;
    if (typeof outcome === 'string') {
      const opening = one.opening && ` (“${gistOf(one.opening, 60)}”)`;
      lines.push(`Number ${at + 1}${opening}: ${outcome}`);
    } else {
      known.add(outcome);
      items.push(outcome);
    }
  }
  const count = `Took ${items.length} of the reply's ${counted(pasted.length, 'question')}.`;
  return {
    items: keySpreader(request)(items),
    shortfall: lines.length > 0 ? [count, ...lines].join('\n') : null,
  };
}
