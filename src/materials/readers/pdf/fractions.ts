// A PDF has no fractions, only text above and below a line.
import { MARKS } from '../../passages/marks.js';
import type { Rule } from './drawing.js';
import { type Fragment, linesOf } from './lines.js';

/** More lines than this make a drawing, and trying each against all the text would be slow. */
const MAX_RULES = 2000;

const isInked = ({ text }: Fragment): boolean => text.trim() !== '';

/** A final space is counted in the width, and can reach past the line to the next word. */
function rightOf({ text, x, width, size }: Fragment, { left, right }: Rule): number {
  const overshoots = text.endsWith(' ') && x < (left + right) / 2 && x + width < right + size;
  return overshoots ? Math.min(x + width, right - (x - left)) : x + width;
}

/** How far the line reaches past the text, in font sizes, or null if it is not centred on it. */
function overhang(side: Fragment[], rule: Rule): number | null {
  if (side.length === 0) return null;
  const size = side.reduce((most, one) => Math.max(most, one.size), 0);
  const before = side.reduce((least, { x }) => Math.min(least, x), Infinity) - rule.left;
  const after = rule.right - side.reduce((most, one) => Math.max(most, rightOf(one, rule)), 0);
  return Math.abs(before - after) < 0.5 * size ? (before + after) / size : null;
}

const isScriptOf = (script: Fragment, base: Fragment): boolean =>
  script.size < base.size && Math.abs(script.y - base.y) < base.size / 2;

function isBar(rule: Rule, over: Fragment[], under: Fragment[]): boolean {
  const reach = [overhang(over, rule), overhang(under, rule)];
  // A table's lines leave room beside their text.
  if (reach.includes(null) || reach.every((room) => room! > 0.7)) return false;
  // An underline touches its words, and the next line of text is further off than a denominator.
  return (
    over.some(({ y, size }) => rule.y - y > 0.17 * size) ||
    under.some(({ y, size }) => y - rule.y < 0.9 * size)
  );
}

/** The lines of a grid are drawn a cell at a time. */
const continues = (rule: Rule, other: Rule): boolean =>
  Math.abs(other.y - rule.y) < 0.5 &&
  Math.min(Math.abs(other.left - rule.right), Math.abs(other.right - rule.left)) < 1;

function written(side: Fragment[]): string {
  const text = linesOf(side)
    .map((line) => line.text)
    .join(' ')
    .replaceAll(MARKS.fraction, '');
  return /^[\p{L}\p{N}.]+$/u.test(text) ? text : `(${text})`;
}

/** Writes each fraction as "a/b" in its line. That is a guess at its layout, so it is marked. */
export function withFractionsMarked(drawn: Fragment[], rules: Rule[]): Fragment[] {
  let fragments = drawn;
  // Narrow lines first, so that a fraction within a fraction is one piece when its turn comes.
  const ordered = rules
    .toSorted((a, b) => a.right - a.left - (b.right - b.left))
    .slice(0, MAX_RULES);
  for (const rule of ordered) {
    const near = fragments.filter(
      (one) => Math.abs(one.y - rule.y) < 2.2 * one.size && isInked(one),
    );
    const root = near.find(
      ({ text, x, width, size }) =>
        text.endsWith('√') && Math.abs(x + width - rule.left) < size / 3,
    );
    if (root) {
      root.text += MARKS.fraction;
      continue;
    }
    const between = near.filter(
      (one) => one.x > rule.left - one.size / 4 && rightOf(one, rule) < rule.right + one.size / 4,
    );
    const close = between.filter(({ y, size }) => Math.abs(y - rule.y) < 1.4 * size);
    const within = between.filter((one) =>
      close.some((other) => one === other || isScriptOf(one, other)),
    );
    const over = within.filter(({ y }) => y < rule.y);
    const under = within.filter(({ y }) => y > rule.y);
    if (!isBar(rule, over, under) || ordered.some((other) => continues(rule, other))) continue;
    const size = within.reduce((most, one) => Math.max(most, one.size), 0);
    const text = `${written(over)}/${written(under)}${MARKS.fraction}`;
    const whole = {
      text: ` ${text} `,
      x: rule.left,
      y: rule.y + 0.3 * size,
      width: rule.right - rule.left,
      size,
    };
    const parts = new Set(within);
    fragments = fragments.flatMap((one) => (one === within[0] ? whole : parts.has(one) ? [] : one));
  }
  return fragments;
}
