// The parts that Moodle XML's questions are made of.
import type { XmlElement } from '../../../archives/xml.js';
import type { Option } from '../forms.js';
import { pathIn, type SourceText } from '../text/read-text.js';
import type { ForeignMarkup } from '../text/to-markdown.js';
import type { TypedAnswer } from './answers.js';

const MARKUPS = new Map<string | undefined, ForeignMarkup>([
  ['html', 'html'],
  ['plain_text', 'plain'],
  ['markdown', 'markdown'],
  ['moodle_auto_format', 'moodle'],
]);

/** What Moodle fills in for every new question, and Itemwise says in its own words. */
const STOCK_FEEDBACK = /^(<p>)?Your answer is (in|partially )?correct\.(<\/p>)?$/;

export const wordsIn = (element?: XmlElement): string => element?.child('text')?.text.trim() ?? '';

export const settingOf = (element: XmlElement, name: string): string =>
  element.child(name)?.text.trim() ?? '';

export const isOff = (element: XmlElement, name: string): boolean =>
  /^(false|0)$/i.test(settingOf(element, name));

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

/** Before Moodle 1.6, the share was an element and not a percentage. */
const creditOf = (answer: XmlElement): number =>
  parseFloat(settingOf(answer, 'fraction')) ||
  (parseFloat(answer.attributes.fraction ?? '') || 0) / 100;

export class MoodleQuestion {
  readonly stem: SourceText;

  constructor(readonly element: XmlElement) {
    this.stem = textIn(element.child('questiontext'), 'html');
  }

  text(element?: XmlElement): SourceText[] {
    return [textIn(element, this.stem.markup as ForeignMarkup)];
  }

  /** What is said of any answer that is right, wrong or partly right. */
  feedbackIf(outcome: 'correct' | 'incorrect' | 'partiallycorrect'): SourceText[] {
    return this.text(this.element.child(`${outcome}feedback`)).filter(
      ({ text }) => !STOCK_FEEDBACK.test(text),
    );
  }

  options(): Option<SourceText[]>[] {
    return this.element.children('answer').map((answer) => ({
      text: this.text(answer),
      credit: creditOf(answer),
      feedback: this.text(answer.child('feedback')),
    }));
  }

  typedAnswers(): TypedAnswer[] {
    return this.element.children('answer').map((answer) => ({
      text: wordsIn(answer),
      tolerance: settingOf(answer, 'tolerance'),
      credit: creditOf(answer),
      feedback: this.text(answer.child('feedback')),
    }));
  }

  /** The unit that its answers are in, with notes on the others. */
  unit(): { unit: string; notes: string[] } {
    const units = this.element.child('units')?.children('unit') ?? [];
    const main = units.find((one) => Number(settingOf(one, 'multiplier') || 1) === 1);
    const unit = main ? settingOf(main, 'unit_name') : '';
    const isMarked = unit !== '' && Number(settingOf(this.element, 'unitgradingtype')) > 0;
    const notes = [
      units.length > Number(Boolean(main)) &&
        'Its answer could be given in other units. Here it has one.',
      isMarked && 'Its unit was marked. Here students are shown it.',
    ];
    return { unit, notes: notes.filter((note) => note !== false) };
  }
}
