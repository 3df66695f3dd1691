/** Something that a course sets out to teach. A question names one in its tags. */
export interface Objective {
  /** Random, and kept when it is reworded or its course is copied. */
  id: string;
  text: string;
}

export const MOST_OBJECTIVES = 60;
export const LONGEST_OBJECTIVE = 300;
