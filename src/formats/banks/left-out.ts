/** Thrown by a codec for a question that cannot come through. The rest of the file goes on. */
export class LeftOut extends Error {}

/** For a type of question that Itemwise has no kind for. */
export const otherType = (type: string): LeftOut =>
  new LeftOut(`Its type is ${type.slice(0, 60)}, which Itemwise does not have.`);

export const textOnly = (): LeftOut => new LeftOut('It is a description, with nothing to answer.');

export const WRONG_FEEDBACK_LOST = 'Its feedback on wrong or partly right answers was left out.';

export const MOST_ANSWERS = 200;
export const tooManyAnswers = (): LeftOut =>
  new LeftOut(`It has more than ${MOST_ANSWERS} answers.`);
