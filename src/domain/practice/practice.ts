/** What a link to practice gives in place of a quiz's id. A course has one practice. */
export const PRACTICE = 'practice';

/** Credit for taking part: the points go up with each answer, right or wrong, to so many. */
export interface Participation {
  questions: number;
  points: number;
}

export const shareEarned = ({ questions }: Participation, answered: number): number =>
  Math.min(1, answered / questions);
