// Which of the questions that passed go into the quiz.
import { failedChecks, LEVELS, type Draft } from '../../domain/item.js';
import type { QuizRequest } from '../request.js';
import { apportion } from './readings.js';

export interface Candidate {
  question: Draft;
  /** Null if it was not ranked. */
  difficulty: number | null;
  /** Among the points that the plan puts first. Chosen by difficulty alone, a quiz is lopsided. */
  isCentral: boolean;
}

const SIGNS = { hardest: -1, mixed: 0, easier: 1 };

/** What counts against a question beside those kept, the weightiest first. */
function drawbacks(
  { question, difficulty, isCentral }: Candidate,
  kept: Draft[],
  request: QuizRequest,
): number[] {
  const { tags, kind, source, checks } = question;
  const alike = (same: (other: Draft) => boolean): number => kept.filter(same).length;
  const shares = apportion(
    request.count,
    LEVELS.map((level) => request.levels[level]),
  );
  const wanted = tags.level ? shares[LEVELS.indexOf(tags.level)]! : 0;
  return [
    request.objectiveIds.length > 0 ? alike((one) => one.tags.objectiveId === tags.objectiveId) : 0,
    Number(alike((one) => one.tags.level === tags.level) >= wanted),
    Number(alike((one) => one.kind === kind) > 0),
    failedChecks(checks).length,
    Number(!isCentral),
    alike((one) => one.source?.path === source?.path && one.source?.locator === source?.locator),
    SIGNS[request.difficulty] * (difficulty ?? 5),
  ];
}

/** Of equals the earliest, which the plan holds to be the more important. */
export function bestOf<T extends Candidate>(
  candidates: T[],
  kept: Draft[],
  request: QuizRequest,
): T | undefined {
  const scored = candidates.map((one) => ({ one, against: drawbacks(one, kept, request) }));
  scored.sort(
    (left, right) => left.against.map((score, at) => score - right.against[at]!).find(Boolean) ?? 0,
  );
  return scored[0]?.one;
}
