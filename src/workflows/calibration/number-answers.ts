// Takes and gives plain data, so that a large course's answers can be sorted on a worker thread.
import { AnswerLog, type Counting } from '../../reports/answer-log.js';
import { inAnswerOrder } from '../../reports/answer-order.js';
import type { Answers } from '../../reports/answers.js';

export type Description = ReturnType<NonNullable<Counting['describe']>>;

export interface Numbering {
  log: AnswerLog;
  superscore: boolean;
  /** By wording. */
  descriptions: Map<string, Description>;
}

export type Numbered = Answers & { studentIds: string[] };

export default function numberAnswers({ log, superscore, descriptions }: Numbering): Numbered {
  // On its way to a thread, a log keeps its fields and loses its methods.
  const whole = Object.assign(new AnswerLog(), log);
  return inAnswerOrder(whole.finish({ superscore, describe: (id) => descriptions.get(id)! }));
}
