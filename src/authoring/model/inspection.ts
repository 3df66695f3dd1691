// The checks on a draft that need no model.
import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { findQuote } from '../../materials/search.js';
import { flawsOf } from '../flaws/find-flaws.js';
import type { Excerpt } from './excerpts.js';
import type { Fault, Finding } from './faults.js';
import type { Explained } from './writer.js';

const SHORTEST_COPY = 40;
const LONGEST_TEXT = 2000;

/** Flaws that rule a question out. Any other is a cue: worth a revision, but a matter of degree. */
const BARRED: Record<string, Fault> = {
  'course-logistics': 'logistics',
  'outside-reference': 'outside-resource',
  'all-of-the-above': 'weak-options',
  'none-of-the-above': 'weak-options',
  'options-refer-to-each-other': 'weak-options',
  'duplicate-options': 'weak-options',
};

const CODE = /```[^]*?```|`[^`\n]*`/g;
const LINK_OR_IMAGE = /!\[[^\]\n]*\][([]|\]\(\s*<?(?:https?:|\/\/)|<https?:/i;
const NAMES_THE_EXCERPT =
  /\b(?:the|this) excerpt\b|\b(?:according to|(?:described|stated|mentioned|discussed) in) the (?:text|passage|lecture|slides?|notes|materials?)\b/i;
const NAMES_A_POSITION = /\b(?:[Oo]ption|[Cc]hoice) \(?[A-D1-4]\b|\b(?:right|wrong)Option/;

export function inspect(
  question: Explained,
  excerpt: Excerpt,
): { findings: Finding[]; cues: Finding[] } {
  const { stem, options, answer, explanation, rationales } = question;
  const findings = textFindings([stem, ...options], rationales.with(answer, explanation));
  const cues: Finding[] = [];
  if (findings.length > 0) return { findings, cues };
  if (stem.length >= SHORTEST_COPY && findQuote([excerpt], stem)) {
    const note = 'The question is copied from the excerpt. Ask one of your own.';
    findings.push({ fault: 'copied', note });
  }
  for (const { rule, message } of flawsOf(question)) {
    const fault = BARRED[rule];
    (fault ? findings : cues).push({ fault: fault ?? 'cue', note: message });
  }
  return { findings, cues };
}

/** What is wrong with a replaced option. Flaws the question had before are not held against it. */
export function inspectOption(
  before: ChoiceQuestion,
  after: Explained,
  position: number,
): Finding | undefined {
  const option = after.options[position] ?? '';
  const [finding] = textFindings([option], [after.rationales[position] ?? '']);
  if (finding) return finding;
  if (before.options.some((old) => old.toLowerCase() === option.toLowerCase())) {
    return { fault: 'weak-options', note: 'The question has this option already.' };
  }
  const had = flawsOf(before).map(({ rule }) => rule);
  const flaw = flawsOf(after).find(({ rule }) => !had.includes(rule));
  return flaw && { fault: 'weak-options', note: flaw.message };
}

function textFindings(asked: string[], reasons: string[]): Finding[] {
  const texts = [...asked, ...reasons];
  if (texts.some((text) => text === '' || text.length > LONGEST_TEXT)) {
    return [{ fault: 'unclear', note: 'Fill in every field, with a few sentences at most.' }];
  }
  const findings: Finding[] = [];
  const holds = (some: string[], pattern: RegExp): boolean =>
    some.some((text) => pattern.test(text.replace(CODE, '')));
  if (holds(texts, LINK_OR_IMAGE)) {
    findings.push({ fault: 'outside-resource', note: 'Remove every link and image.' });
  }
  if (holds(asked, NAMES_THE_EXCERPT)) {
    const note = 'Students do not see the excerpt, so do not refer to it.';
    findings.push({ fault: 'outside-resource', note });
  }
  if (holds(reasons, NAMES_A_POSITION) && !holds(asked, NAMES_A_POSITION)) {
    const note = 'Options are shuffled, so explain each without naming a letter or position.';
    findings.push({ fault: 'unclear', note });
  }
  return findings;
}
