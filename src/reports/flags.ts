import { counted } from '../domain/wording.js';
import { chanceOn, type Finding, type FindingKind } from './findings.js';
import type { ReportedItem } from './report.js';
import { listed, percent } from './wording.js';

/** Each kind's short name and urgency, most urgent first. */
export interface FlagLabel {
  label: string;
  tone: 'bad' | 'warn' | 'plain';
}

export const FLAGS: Record<FindingKind, FlagLabel> = {
  'wrong-key': { label: 'Key looks wrong', tone: 'bad' },
  'negative-discrimination': { label: 'Misleads strong students', tone: 'bad' },
  'poor-distractor': { label: 'Second right answer?', tone: 'warn' },
  'too-hard': { label: 'Very hard', tone: 'warn' },
  'low-discrimination': { label: 'Does not separate', tone: 'warn' },
  drift: { label: 'Changed since last term', tone: 'warn' },
  misfit: { label: 'Uneven pattern', tone: 'plain' },
  'unused-distractor': { label: 'Unused option', tone: 'plain' },
  'too-easy': { label: 'Very easy', tone: 'plain' },
};

/** Whether it may make grades wrong. Anything else is a hint for the next sitting. */
export const isFault = ({ kind }: { kind: FindingKind }): boolean => FLAGS[kind].tone === 'bad';

export const hasFault = ({ findings }: ReportedItem): boolean => findings.some(isFault);

export interface Explanation {
  /** What was found, with its evidence. */
  message: string;
  /** What to do about it. */
  remedy: string;
}

export function explain(finding: Finding, item: ReportedItem): Explanation {
  const { name, n, p } = item;
  const meanMark = `the mean mark was ${percent(p)}`;
  const label = (option: number): string => item.options[option]!.label;
  switch (finding.kind) {
    case 'wrong-key': {
      const { option, answer, chosenBy, answered, didBest } = finding;
      const rest = didBest ? ', and they did best on the rest' : '';
      if (answer) {
        return {
          message: `${name}’s key looks wrong: ${chosenBy} of ${answered} answered “${answer}”${rest}.`,
          remedy: `Work the question again, and if “${answer}” is right, regrade it.${finding.perhapsBoth ? ' Some strong students met the key, so both may be right.' : ''}`,
        };
      }
      const keyed = item.choices!.options.flatMap((it, at) =>
        it.class === 'key' ? label(at) : [],
      );
      return {
        message: `${name}’s key looks wrong: ${chosenBy} of ${answered} chose ${label(option)}${rest}.`,
        remedy: `The key is ${listed(keyed)}. Read the question again, and if ${label(option)} is right, regrade it.${finding.perhapsBoth ? ' Some strong students chose the key, so both may be right.' : ''}`,
      };
    }
    case 'negative-discrimination':
      return {
        message: `${name} works backwards: students who did well on the rest missed it more often.`,
        remedy:
          'Check its key and look for misleading wording. If it is unfair, give everyone credit.',
      };
    case 'poor-distractor':
      return {
        message: finding.answer
          ? `${name} marks “${finding.answer}” wrong, yet it came from students who did well on the rest, as a right answer does.`
          : `${name}’s option ${label(finding.option)} is marked wrong, yet it drew students who did well on the rest, as a right answer does.`,
        remedy:
          'If it can be defended, accept it too. If not, it is a misconception to take up in class.',
      };
    case 'too-hard': {
      const chance = chanceOn(item.choices);
      const guessed = chance > 0 ? `, and guessing alone gives ${percent(chance)}` : '';
      return {
        message: `${name} was very hard: ${item.partCredit ? meanMark : `${percent(p)} of ${counted(n, 'student')} got it right`}${guessed}.`,
        remedy: 'Check that the class has covered it, and that the key is right.',
      };
    }
    case 'low-discrimination':
      return {
        message: `${name} barely tells students apart: getting it right has little to do with doing well on the rest.`,
        remedy:
          'Look for unclear wording or a clue to the answer, and rewrite it before its next use.',
      };
    case 'drift':
      return finding.change < 0
        ? {
            message: `${name} has become easier than in earlier terms, compared with the other questions.`,
            remedy:
              'If your teaching of it has not changed, its answer may have got out. Rewrite it.',
          }
        : {
            message: `${name} has become harder than in earlier terms, compared with the other questions.`,
            remedy: 'Check that the course still covers it in the same words.',
          };
    case 'misfit':
      return {
        message: `${name}’s results do not rise smoothly from weaker to stronger students.`,
        remedy: 'It may reward guessing, or test something that the other questions do not.',
      };
    case 'unused-distractor': {
      const { options } = finding;
      const anyone = options.some((option) => item.choices!.options[option]!.count > 0);
      return {
        message: `${anyone ? 'Almost nobody' : 'Nobody'} chose ${options.length > 1 ? 'options' : 'option'} ${listed(options.map(label))} of ${name}.`,
        remedy:
          'An option that tempts nobody makes guessing easier. Replace it with a likely mistake.',
      };
    }
    case 'too-easy':
      return {
        message: `${name} was very easy: ${item.partCredit ? meanMark : `${percent(p)} got it right`}.`,
        remedy:
          'Keep it if everyone must know this. A harder question would tell students apart better.',
      };
  }
}

/** 0 for no flags, and higher the sooner they need attention. */
export function urgencyOf(kinds: FindingKind[]): number {
  const leastFirst = Object.keys(FLAGS).reverse();
  return Math.max(0, ...kinds.map((kind) => leastFirst.indexOf(kind) + 1));
}
