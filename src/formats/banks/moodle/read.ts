import type { XmlElement } from '../../../archives/xml.js';
import { TRUE_FALSE } from '../../../domain/bank.js';
import type { ParsedOption, Intake, Located } from '../intake.js';
import { pathIn, type SourceText } from '../text/read-text.js';
import type { ForeignMarkup } from '../text/to-markdown.js';
import { conceptOf } from './categories.js';

const MARKUPS = new Map<string | undefined, ForeignMarkup>([
  ['html', 'html'],
  ['plain_text', 'plain'],
  ['markdown', 'markdown'],
  ['moodle_auto_format', 'moodle'],
]);

const TYPES = new Map([
  ['shortanswer', 'short answer'],
  ['match', 'matching'],
  ['cloze', 'embedded answers (Cloze)'],
  ['multianswer', 'embedded answers (Cloze)'],
  ['calculatedmulti', 'calculated multiple choice'],
  ['calculatedsimple', 'simple calculated'],
  ['gapselect', 'select missing words'],
  ['ddwtos', 'drag and drop into text'],
  ['ddmarker', 'drag and drop markers'],
  ['ddimageortext', 'drag and drop onto image'],
]);

/** What Moodle fills in for every new question, and Itemwise says in its own words. */
const STOCK_FEEDBACK = /^(<p>)?Your answer is (in)?correct\.(<\/p>)?$/;

const wordsIn = (element?: XmlElement): string => element?.child('text')?.text.trim() ?? '';

function textIn(element: XmlElement | undefined, fallback: ForeignMarkup): SourceText {
  const files = new Map(
    element
      ?.children('file')
      .map(({ attributes: { path = '/', name }, text }) => [
        `@@PLUGINFILE@@${path}${name}`,
        Buffer.from(text, 'base64'),
      ]),
  );
  return {
    text: wordsIn(element),
    markup: MARKUPS.get(element?.attributes.format) ?? fallback,
    file: (address) => files.get(pathIn(address)),
  };
}

/** Moodle 1.9 kept a question's one picture beside its text, and other programs still do. */
function pictureBeside(question: XmlElement): SourceText[] {
  if (!question.child('image')?.text.trim()) return [];
  const bytes = question.child('image_base64')?.text;
  const file = (): Buffer | undefined => (bytes ? Buffer.from(bytes, 'base64') : undefined);
  return [{ text: '<img src="image">', markup: 'html', file }];
}

/** As in Moodle, an answer that is neither "true" nor "false" goes by its position. */
function asTrueFalse(options: ParsedOption[]): ParsedOption[] {
  const reversed = options[0]?.text[0]?.text.toLowerCase() === 'false';
  return (reversed ? options.toReversed() : options).map((option, place) => ({
    ...option,
    text: [{ text: TRUE_FALSE[place] ?? '', markup: 'plain' }],
  }));
}

function readQuestion(question: XmlElement, at: Located, concept: string, intake: Intake): void {
  const { type = 'not given' } = question.attributes;
  if (type !== 'multichoice' && type !== 'truefalse') {
    return intake.refuseType(at, TYPES.get(type) ?? type);
  }
  if (/^(false|0)$/i.test(question.child('single')?.text.trim() ?? '')) {
    return intake.refuseType(at, 'multiple answers');
  }
  if (question.find(/^text$/).some((text) => text.children().length > 0)) {
    return intake.refuse(at, 'Its HTML is not escaped. Put each text in a CDATA section.');
  }
  const stem = textIn(question.child('questiontext'), 'html');
  const text = (element?: XmlElement): SourceText => textIn(element, stem.markup as ForeignMarkup);
  const [ifRight, ifWrong] = ['correctfeedback', 'incorrectfeedback'].map((name) =>
    [text(question.child(name))].filter((feedback) => !STOCK_FEEDBACK.test(feedback.text)),
  );
  const options = question.children('answer').map((answer) => {
    const credit = (parseFloat(answer.attributes.fraction ?? '') || 0) / 100;
    const feedback = [text(answer.child('feedback')), ...(credit >= 1 ? ifRight! : ifWrong!)];
    return { text: [text(answer)], credit, feedback };
  });
  intake.add({
    ...at,
    stem: [stem, ...pictureBeside(question)],
    options: type === 'truefalse' ? asTrueFalse(options) : options,
    explanation: [text(question.child('generalfeedback'))],
    concept,
    notes: question.children('hint').some(wordsIn) ? ['Its hints were left out.'] : [],
  });
}

export function readMoodleXml(quiz: XmlElement, intake: Intake): void {
  let concept = '';
  for (const question of quiz.children('question')) {
    const at = { name: wordsIn(question.child('name')), place: `line ${question.line}` };
    if (question.attributes.type !== 'category') readQuestion(question, at, concept, intake);
    else concept = conceptOf(wordsIn(question.child('category')));
  }
}
