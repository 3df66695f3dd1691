import type { Attempt, ShownItem } from '../../domain/attempt.js';
import { explainsKey } from '../../domain/item.js';
import { withValues } from '../../domain/kinds/calculated.js';
import { kindOf } from '../../domain/kinds/index.js';
import type { Citation } from '../../domain/passage.js';
import { partsOf } from '../../domain/question.js';
import { partsOfQuestion, type Released } from '../../domain/release.js';
import { corrected, creditOf, markInForce, ruleFor } from '../../domain/scoring.js';
import { sectionOpenedBy } from '../../domain/sections.js';
import type { ReceivedAnswer } from '../../store/attempts.js';
import { loadVersions, withVersions } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { citablePaths } from '../../workflows/materials/citing.js';
import { presented, type QuestionView } from '../questions/views.js';
import { fingerprintOf } from './answer-form.js';

export type Answered = Pick<Attempt, 'shown' | 'answers' | 'marks'> & { flagged?: string[] };

interface QuestionState {
  itemId: string;
  points: number;
  answered: boolean;
  flagged?: boolean;
  unfinished?: boolean;
  isHeld: boolean;
}

/** Each optional field is there only once it has been released. */
interface ShownQuestion {
  section: string;
  stimulus?: string;
  answeredAt?: number;
  fingerprint: string;
  rule?: string;
  right?: boolean;
  unmarked?: boolean;
  earned?: number | null;
  byHand?: boolean;
  comment?: string;
  explanation?: string;
  source?: Citation | null;
}

export type AttemptQuestion = QuestionState & ({ hidden: true } | (QuestionView & ShownQuestion));

/**
 * An attempt's questions for its page. Only what has been released is put in, so that no
 * template can give away a question, a key, an explanation or the name of a hidden file.
 */
export async function questionsFor(
  quiz: StoredQuiz,
  attempt: Answered,
  ofQuiz: Released,
  opensPage: (position: number) => boolean = () => false,
): Promise<AttemptQuestion[]> {
  const asShown = await withVersions(quiz, attempt.shown);
  // A better explanation of the same words reaches earlier attempts too.
  const current = ofQuiz.explanations ? await loadVersions(quiz, quiz.entries) : [];
  const entries = asShown.map(({ item, ...entry }) => {
    const latest = current.find(({ wordingId }) => wordingId === item.wordingId) ?? item;
    return { ...entry, item: { ...latest, key: item.key } };
  });
  const paths = entries.flatMap(({ item }) => item.source?.path ?? []);
  const visible = ofQuiz.explanations ? await citablePaths(quiz, paths) : new Set<string>();
  return entries.map(({ item: held, ...shown }, at) => {
    const item = corrected(held, quiz.regrades);
    const { itemId, stimulus, feedback, source } = item;
    const answer = attempt.answers[itemId];
    const response = answer?.response ?? null;
    const released = partsOfQuestion(ofQuiz, itemId);
    const isHeld = released.questions !== ofQuiz.questions || released.key !== ofQuiz.key;
    const own = {
      itemId,
      points: shown.points,
      answered: response !== null,
      ...(attempt.flagged?.includes(itemId) && { flagged: true }),
      isHeld,
    };
    if (!released.questions) return { ...own, hidden: true };
    const credit = creditOf(attempt, shown, quiz.regrades);
    const mark = released.score ? markInForce(attempt, itemId) : undefined;
    const before = entries[at - 1];
    const opensStimulus =
      stimulus !== null &&
      (opensPage(at) ||
        stimulus.id !== before?.item.stimulus?.id ||
        !partsOfQuestion(ofQuiz, before.itemId).questions);
    return {
      ...own,
      section: sectionOpenedBy(quiz, attempt.shown, at),
      ...(opensStimulus && { stimulus: withValues(stimulus.text, shown) }),
      unfinished: response !== null && Boolean(kindOf(item).isUnfinished?.(response, item.body)),
      answeredAt: answer?.answeredAt,
      fingerprint: fingerprintOf(response),
      ...presented(item, {
        layout: shown,
        response,
        key: released.key ? item.key : null,
        rationales: released.explanations ? feedback.rationales : {},
      }),
      ...(released.key && {
        rule: ruleFor(item, quiz.regrades).kind,
        right: credit === 1,
        unmarked: credit === 'unmarked',
      }),
      ...((released.key || mark) && {
        earned: typeof credit === 'number' ? credit * shown.points : null,
      }),
      ...(mark && { byHand: mark.credit !== null, comment: mark.comment }),
      ...(released.explanations && {
        explanation: explainsKey(item) ? withValues(feedback.explanation, shown) : '',
        source: source && visible.has(source.path) ? source : null,
      }),
    };
  });
}

export interface SavedAnswer {
  question: number;
  answer: string;
  answeredAt: Date;
  receivedAt: Date;
}

/** Each answer that was saved, in words, in the order given. */
export async function timelineOf(
  scope: InCourse,
  { shown }: Pick<Attempt, 'shown'>,
  answers: ReceivedAnswer[],
  released = EVERYTHING,
): Promise<SavedAnswer[]> {
  const versions = answers.length > 0 ? await loadVersions(scope, shown) : [];
  return answers.map(({ itemId, response, answeredAt, receivedAt }) => {
    const at = shown.findIndex((item) => item.itemId === itemId);
    const item = versions[at]!;
    // Chosen options are part of the question. What was typed is the student's own.
    const isHidden = !partsOfQuestion(released, itemId).questions && partsOf(item).length > 0;
    const words =
      response === null ? 'cleared' : kindOf(item).describe(response, item.body, shown[at]!);
    const answer = isHidden && response !== null ? 'shown once the question is' : words;
    return { question: at + 1, answer, answeredAt: new Date(answeredAt), receivedAt };
  });
}

/** For a page that shows questions which nobody has answered. */
export const unanswered = (shown: ShownItem[]): Answered => ({ shown, answers: {}, marks: [] });

/** For questions that are being answered. */
export const NOTHING: Released = { score: false, questions: true, key: false, explanations: false };
export const EVERYTHING: Released = { score: true, questions: true, key: true, explanations: true };
