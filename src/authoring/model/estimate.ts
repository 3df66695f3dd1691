import type { ModelSettings, QuizRequest, TokenUsage } from '../request.js';
import { EXCERPT_TOKENS } from './excerpts.js';
import { JUDGE, SOLVE } from './judges.js';
import { GOOD_PER_ITEM, USUAL_ACCEPTANCE } from './loop.js';
import { PLAN } from './planner.js';
import { briefSection } from './prompt.js';
import { tokensIn } from './tokens.js';
import { WRITE } from './writer.js';

const REVISED_SHARE = 0.3;
const FEEDBACK_TOKENS = 600;
const DRAFT_TOKENS = 350;
const VERDICT_TOKENS = 100;
const TOKENS_PER_CONCEPT = 100;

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

/** What a quiz is likely to take, counting nothing as cached. */
export function estimateUsage(request: QuizRequest, settings: ModelSettings): TokenUsage {
  const material = request.documents
    .flatMap(({ passages }) => passages)
    .reduce((sum, { text }) => sum + tokensIn(text), 0);
  const excerpt = Math.min(EXCERPT_TOKENS * 0.8, material);
  const good = Math.min(GOOD_PER_ITEM * request.count, Math.ceil(material / TOKENS_PER_CONCEPT));
  const drafts = (good / USUAL_ACCEPTANCE) * (1 + REVISED_SHARE);
  const brief = tokensIn(briefSection(request));
  const background = brief + FEEDBACK_TOKENS + excerpt;
  const plans = Math.ceil(good / 5);
  const stages = [
    [plans, PLAN, brief + Math.min(material, good * excerpt) / Math.max(1, plans), DRAFT_TOKENS],
    [drafts, WRITE, background + REVISED_SHARE * DRAFT_TOKENS, DRAFT_TOKENS],
    [drafts, JUDGE, background + DRAFT_TOKENS, VERDICT_TOKENS],
    [good, SOLVE, excerpt + DRAFT_TOKENS / 2, VERDICT_TOKENS],
  ] as const;
  const reasoning = REASONING_TOKENS[settings.reasoningEffort ?? 'none'];
  let input = 0;
  let output = 0;
  for (const [calls, { instructions }, prompt, reply] of stages) {
    input += calls * (tokensIn(instructions) + prompt);
    output += calls * Math.min(reply + reasoning, settings.outputTokens);
  }
  return { input: Math.round(input), cachedInput: 0, output: Math.round(output) };
}
