// QTI has no key as such: it has rules that are run on a student's choice.
import type { XmlElement } from '../../../archives/xml.js';

interface Scored {
  score: number;
  /** The ids of the feedback shown. */
  feedback: Set<string>;
}

/** Desire2Learn counts mistakes in a variable of their own. */
const NOT_THE_SCORE = /incorrect/i;

function holds(test: XmlElement, choice: string): boolean {
  const parts = test.children();
  switch (test.name) {
    case 'varequal':
      return test.text.trim() === choice;
    case 'other':
      return true;
    case 'not':
      return !parts.some((part) => holds(part, choice));
    case 'or':
      return parts.some((part) => holds(part, choice));
    case 'and':
      return parts.every((part) => holds(part, choice));
    case 'conditionvar':
      // No one choice can equal two values, so programs that list several mean any of them.
      return parts.every(({ name }) => name === 'varequal')
        ? parts.some((part) => holds(part, choice))
        : parts.every((part) => holds(part, choice));
    default:
      return false;
  }
}

function scored(score: number, { attributes: { action }, text }: XmlElement): number {
  // Blackboard writes the full mark as "SCORE.max".
  const value = /max/i.test(text) ? 100 : Number(text) || 0;
  return action === 'Add' ? score + value : action === 'Subtract' ? score - value : value;
}

/** What choosing one option earns. */
export function outcomeOf(rules: XmlElement[], choice: string): Scored {
  const outcome: Scored = { score: 0, feedback: new Set() };
  let marked = false;
  for (const rule of rules) {
    const test = rule.child('conditionvar');
    const otherwise = test?.child('other');
    if (!test || !holds(test, choice) || (otherwise && marked)) continue;
    for (const change of rule.children('setvar')) {
      if (NOT_THE_SCORE.test(change.attributes.varname ?? '')) continue;
      outcome.score = scored(outcome.score, change);
    }
    for (const { attributes } of rule.children('displayfeedback')) {
      outcome.feedback.add(attributes.linkrefid ?? '');
    }
    marked ||= outcome.score > 0;
    if (marked && rule.attributes.continue === 'No') break;
  }
  return outcome;
}

/** The rules that give something, each with its share of what the best one gives. */
export function earningRules(rules: XmlElement[]): { test: XmlElement; credit: number }[] {
  const earning = rules.flatMap((rule) => {
    const test = rule.child('conditionvar');
    const changes = rule
      .children('setvar')
      .filter(({ attributes }) => !NOT_THE_SCORE.test(attributes.varname ?? ''));
    const score = changes.reduce(scored, 0);
    return test && score > 0 ? { test, score } : [];
  });
  const best = earning.reduce((most, { score }) => Math.max(most, score), 0);
  return earning.map(({ test, score }) => ({ test, credit: score / best }));
}

/** The values that a test asks for, and not those that it rules out. */
export const wantedIn = (test: XmlElement): XmlElement[] =>
  test.find(/^(varequal|varsubstring|not)$/).filter(({ name }) => name !== 'not');
