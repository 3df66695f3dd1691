import type { ModelSettings, TokenUsage } from '../request.js';
import { EXCERPT_TOKENS } from './excerpts.js';
import { JUDGE, SOLVE } from './judges.js';
import { GOOD_PER_ITEM, USUAL_ACCEPTANCE } from './loop.js';
import { PLANNING } from './planner.js';
import { tokensIn } from './tokens.js';
import { WRITE } from './writer.js';

const EXCERPTS_PER_PLAN = 6;
const REVISED_SHARE = 0.3;
const BRIEF_AND_FEEDBACK_TOKENS = 600;
const DRAFT_TOKENS = 350;
const VERDICT_TOKENS = 100;

/** Rough hidden reasoning a call. With no effort set, nothing says that the model reasons at all. */
const REASONING_TOKENS = {
  none: 0,
  minimal: 100,
  low: 400,
  medium: 1200,
  high: 3000,
  xhigh: 6000,
  max: 10_000,
};

/** What a quiz from ample material is likely to take, counting nothing as cached. */
export function estimateTokens(count: number, settings: ModelSettings): TokenUsage {
  const excerpt = 0.8 * EXCERPT_TOKENS;
  const good = GOOD_PER_ITEM * count;
  const drafts = (good / USUAL_ACCEPTANCE) * (1 + REVISED_SHARE);
  const background = BRIEF_AND_FEEDBACK_TOKENS + excerpt;
  const stages = [
    [Math.ceil(good / EXCERPTS_PER_PLAN), PLANNING, EXCERPTS_PER_PLAN * excerpt, DRAFT_TOKENS],
    [drafts, WRITE.instructions, background + REVISED_SHARE * DRAFT_TOKENS, DRAFT_TOKENS],
    [drafts, JUDGE.instructions, background + DRAFT_TOKENS, VERDICT_TOKENS],
    [good, SOLVE.instructions, excerpt + DRAFT_TOKENS / 2, VERDICT_TOKENS],
  ] as const;
  const reasoning = REASONING_TOKENS[settings.reasoningEffort ?? 'none'];
  let input = 0;
  let output = 0;
  for (const [calls, instructions, prompt, reply] of stages) {
    input += calls * (tokensIn(instructions) + prompt);
    output += calls * Math.min(reply + reasoning, settings.outputTokens);
  }
  return { input: Math.round(input), cachedInput: 0, output: Math.round(output) };
}
