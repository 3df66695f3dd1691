import type { ModelSettings, TokenUsage } from '../request.js';
import { JUDGING } from './judge.js';
import { DRAFTS_PER_CALL, DRAFTS_PER_PLACE } from './loop.js';
import { roomForMaterial } from './readings.js';
import { SOLVING } from './solver.js';
import { REASONING_TOKENS, tokensIn } from './tokens.js';
import { writingInstructions } from './writer.js';

export const LECTURE_TOKENS = 8000;
const FEEDBACK_TOKENS = 600;
/** What the judge, the solver and the ranker together read for one draft, and all four write. */
const REVIEW_TOKENS = 1200;
const DRAFT_TOKENS = 550;

/** What a quiz from so much material is likely to take, counting nothing as cached. */
export function estimateTokens(
  count: number,
  settings: ModelSettings,
  materialTokens = LECTURE_TOKENS,
): TokenUsage {
  const room = roomForMaterial(settings.contextTokens);
  const readings = Math.max(1, Math.ceil(materialTokens / room));
  const drafts = Math.ceil(DRAFTS_PER_PLACE * count);
  const calls = Math.max(Math.min(readings, count), Math.ceil((drafts + 1) / DRAFTS_PER_CALL));
  const instructions = tokensIn(writingInstructions(['single']) + JUDGING + SOLVING);
  const input =
    calls * (instructions + FEEDBACK_TOKENS + materialTokens / readings) + drafts * REVIEW_TOKENS;
  // With no effort set, nothing says that the model reasons at all.
  const reasoning = 3 * calls * REASONING_TOKENS[settings.reasoningEffort ?? 'none'];
  return { input: Math.round(input), cachedInput: 0, output: drafts * DRAFT_TOKENS + reasoning };
}
