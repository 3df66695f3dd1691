/** A stretch of a course file that can be read alone. */
export interface Passage {
  /** Where a reader finds it: "page 3", "slide 12: Selection", a heading or a time. */
  locator: string;
  /** Markdown, with maths between `\(` `\)` or `\[` `\]`. The author's emphasis is kept. */
  text: string;
}

export interface CourseDocument {
  /** Relative to the folder given, or the file's place in the course. */
  path: string;
  passages: Passage[];
  /** An instructor ticked it, which outweighs any guess at what it is for. */
  chosen?: boolean;
  /** Students cannot open it, so only its own questions may quote it. */
  hidden?: boolean;
}

export interface SkippedFile {
  path: string;
  reason: string;
}

/** Where in the materials an item comes from. `quote` occurs in that passage's text. */
export interface Citation {
  path: string;
  locator: string;
  quote: string;
}
