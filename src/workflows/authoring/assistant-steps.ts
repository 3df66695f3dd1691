// The slow steps of writing by a pasted reply, which callers run in a parsing process.
import { takeReply, type TakenReply } from '../../authoring/assistant/take-reply.js';
import type { QuizRequest } from '../../authoring/request.js';
import { checksInQuiz, faultInQuestion } from '../questions/checks.js';

export { assistantPrompts } from '../../authoring/assistant/prompt.js';

/** Its questions also get the checks that typed ones do. */
export function checkedReply(reply: string, request: QuizRequest): TakenReply {
  const { items, shortfall } = takeReply(reply, { ...request, faultOf: faultInQuestion });
  const checks = checksInQuiz(request.documents, items, []);
  return {
    shortfall,
    items: items.map((item, at) => {
      const notes = item.checks.filter(({ check }) =>
        checks[at]!.every((one) => one.check !== check),
      );
      return { ...item, checks: [...checks[at]!, ...notes] };
    }),
  };
}
