/** Something that a course sets out to teach. A question names one in its tags. */
export interface Objective {
  /** Random, and kept when it is reworded or its course is copied. */
  id: string;
  text: string;
}

export const MOST_OBJECTIVES = 60;
export const LONGEST_OBJECTIVE = 300;

/** The same for two texts that differ only in case, spacing or a closing stop. */
export const objectiveKey = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[ .;,]$/, '')
    .trim();

/** The words that go with an objective in one course, each with its weight. Tags are suggested by them. */
export interface Vocabulary {
  objectiveId: string;
  weights: [term: string, weight: number][];
}
