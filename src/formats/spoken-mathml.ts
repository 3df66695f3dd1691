// Putting a formula into words takes milliseconds, and a quiz can have thousands. Only a child process loads this.
import Handlebars from 'handlebars';
import speech from 'speech-rule-engine';
import { mathmlOf, type Formula } from './mathml.js';

await speech.setupEngine({ locale: 'en', domain: 'clearspeak' });
await speech.engineReady();

/** Longer formulas take long to put into words, and are better explored as MathML. */
const LONGEST_SPOKEN = 300;

/** MathML that also carries its reading in words: a screen reader skips bare MathML in an option's label. */
export const spokenMathml = (formulas: Formula[]): string[] =>
  formulas.map((formula) => {
    const mathml = mathmlOf(formula);
    if (!mathml.startsWith('<math') || formula.tex.length > LONGEST_SPOKEN) return mathml;
    const words = Handlebars.escapeExpression(speech.toSpeech(mathml));
    return `<math aria-label="${words}"${mathml.slice('<math'.length)}`;
  });
