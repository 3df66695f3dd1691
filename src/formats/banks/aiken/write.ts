import { optionLetter } from '../../../domain/wording.js';
import { rightPlaces, type Outgoing } from '../forms.js';
import { LeftOut } from '../left-out.js';
import { tagEntries } from '../tags.js';
import { toPlain } from '../text/to-plain.js';
import {
  needsItsOrder,
  oneLine,
  ORDER_NOT_HELD,
  rightOnly,
  textsOf,
  type Writer,
  type Writing,
} from '../writer.js';
import { ANSWER_LINE, LABEL } from './read.js';

function single(question: Outgoing<'single'>, writing: Writing): string {
  const { note } = writing;
  const asked = [question.stimulus, question.stem].filter(Boolean).join('\n\n');
  const texts = [asked, ...textsOf(question.options)].map(toPlain);
  if (texts.some(({ lost }) => lost === 'structure'))
    throw new LeftOut('Aiken holds no images, tables, lists, struck-out text or blocks of code.');
  if (texts.some(({ text, lost }) => lost === 'style' || text.includes('\n')))
    note('Aiken holds no formatting or line breaks.');
  if (question.explanation || question.options.some(({ feedback }) => feedback))
    note('Aiken holds no feedback.');
  if (question.concept) note('Aiken holds no concepts.');
  if (tagEntries(question).length > 0) note('Aiken holds no objectives, levels or uses.');
  if (question.points !== 1) note('Aiken holds no marks.');
  if (question.section) note('Aiken holds no sections or draws.');
  if (needsItsOrder(question)) note(ORDER_NOT_HELD);
  const key = optionLetter(rightPlaces(question.options)[0]!);
  if (rightOnly(question.options, writing).length > 1)
    note(`It accepts several options. In the file only ${key} is right.`);
  const [stem = '', ...options] = texts.map(({ text }) => oneLine(text));
  // Moodle would take "E. coli" for an option, and skip a line of one character.
  const misread = LABEL.test(stem) || ANSWER_LINE.test(stem) || stem.length < 2;
  return [
    misread ? `\u00A0${stem}` : stem,
    ...options.map((option, place) => `${optionLetter(place)}) ${option}`),
    `ANSWER: ${key}\n`,
  ].join('\n');
}

export const aikenWriter: Writer<string> = {
  codecs: { single },
  file: (questions) => questions.map(({ piece }) => piece).join('\n'),
};
