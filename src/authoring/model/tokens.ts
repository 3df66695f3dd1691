import type { TokenUsage } from '../request.js';

export const NO_USAGE: TokenUsage = { input: 0, cachedInput: 0, output: 0 };

/** Four bytes a token: counting bytes, not letters, keeps this near the mark in other scripts. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

const PICTURE_TOKENS = 1200;

export function tokensInRequest(request: object): number {
  const pictureLong = 'x'.repeat(4 * PICTURE_TOKENS);
  return tokensIn(
    JSON.stringify(request, (key, value: unknown) => (key === 'image_url' ? pictureLong : value)),
  );
}

export function addUsage(left: TokenUsage, right: TokenUsage): TokenUsage {
  return {
    input: left.input + right.input,
    cachedInput: left.cachedInput + right.cachedInput,
    output: left.output + right.output,
  };
}

/** Rough hidden reasoning in one call, by the effort set. */
export const REASONING_TOKENS = {
  none: 0,
  minimal: 100,
  low: 400,
  medium: 1200,
  high: 3000,
  xhigh: 6000,
  max: 10_000,
};
