import Handlebars from 'handlebars';
import speech from 'speech-rule-engine';
import temml from 'temml';

await speech.setupEngine({ locale: 'en', domain: 'clearspeak' });
await speech.engineReady();

/** Longer formulas take long to put into words, and are better explored as MathML. */
const LONGEST_SPOKEN = 300;

/** MathML that also carries its reading in words: a screen reader skips bare MathML in an option's label. */
export function renderMaths(tex: string, displayMode: boolean): string {
  const mathml = temml.renderToString(tex, { displayMode, throwOnError: false, trust: false });
  if (!mathml.startsWith('<math') || tex.length > LONGEST_SPOKEN) return mathml;
  const words = Handlebars.escapeExpression(speech.toSpeech(mathml));
  return `<math aria-label="${words}"${mathml.slice('<math'.length)}`;
}
