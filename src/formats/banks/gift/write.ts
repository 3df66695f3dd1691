import { isTrueFalse } from '../../../domain/bank.js';
import { escapeHtml } from '../../../domain/plain-text.js';
import { isRight, type Option, type Outgoing } from '../forms.js';
import { LeftOut } from '../left-out.js';
import { absolute, bestFirst, patternOf, percentOf, weighted } from '../moodle/answers.js';
import { categorySwitches, drawNotHeld } from '../moodle/categories.js';
import { tagEntries, type TagTexts } from '../tags.js';
import { framedStem } from '../text/frame.js';
import { htmlWriter } from '../text/to-html.js';
import {
  base64,
  inDropDown,
  needsItsOrder,
  oneLine,
  ORDER_NOT_HELD,
  pairsOf,
  textsOf,
  type Codecs,
  type Writer,
  type Writing,
} from '../writer.js';

const escape = (text: string): string =>
  text.replace(/[\\:#={}~]/g, '\\$&').replaceAll('\n', '\\n');

/** Text that begins like a weight or the name of a format would be taken for one. */
const guarded = (html: string): string =>
  escape(html.replace(/^[[%]/, (first) => `&#${first.charCodeAt(0)};`));

// GIFT has no files, so an image goes inside its own address.
let images: Writing['images'];
const toHtml = htmlWriter((name) => {
  const type = name.replace(/.*\./, '').replace('jpg', 'jpeg');
  return `data:image/${type};base64,${base64(images.get(name)!)}`;
});
const html = (text: string): string => guarded(toHtml(text));

/** Makes a codec of a function that gives the lines between a question's braces. */
const braced =
  <Question extends Outgoing>(answers: (question: Question, writing: Writing) => string[]) =>
  (question: Question, writing: Writing): string => {
    ({ images } = writing);
    const { id, explanation, points, section } = question;
    const lines = [
      ...answers(question, writing),
      ...(explanation ? [`####${html(explanation)}`] : []),
    ];
    if (points !== 1) writing.note('GIFT holds no marks.');
    if (section?.draw) writing.note(drawNotHeld(section));
    const body = [`${guarded(framedStem(question, toHtml))}{`, ...lines].join('\n\t');
    return `::${escape(oneLine(id))}::${/[<&]/.test(body) ? '[html]' : ''}${body}\n}`;
  };

const weight = (credit: number, writing: Writing): string =>
  credit === 0 ? '' : `%${percentOf(credit, writing)}%`;

function choices(
  question: Outgoing<'single' | 'multiple'>,
  options: Option<string>[],
  writing: Writing,
): string[] {
  if (needsItsOrder(question)) writing.note(ORDER_NOT_HELD);
  return options.map((option) => {
    const sign =
      question.kind === 'single' && isRight(option) ? '=' : `~${weight(option.credit, writing)}`;
    return sign + html(option.text) + (option.feedback && `#${html(option.feedback)}`);
  });
}

const codecs: Codecs<string> = {
  single: braced((question, writing) => {
    const { options } = question;
    const [right, wrong] = [options.find(isRight)!, options.find(({ credit }) => credit === 0)];
    if (options.every(isRight))
      throw new LeftOut('GIFT would take it for a short answer, as every option is right.');
    if (!wrong || !isTrueFalse({ options: textsOf(options) }))
      return choices(question, options, writing);
    const [ifWrong, ifRight] = [html(wrong.feedback), html(right.feedback)];
    return [
      right.text.toUpperCase() + (ifRight ? `#${ifWrong}#${ifRight}` : ifWrong && `#${ifWrong}`),
    ];
  }),
  multiple: braced((question, writing) => choices(question, weighted(question, writing), writing)),
  numeric: braced(({ answers }, writing) => [
    '#',
    ...bestFirst(answers).map(
      ({ value, tolerance, credit }) =>
        `=%${percentOf(credit, writing)}%${value}:${absolute(value, tolerance)}`,
    ),
  ]),
  text: braced(({ answers, exact }, writing) => {
    if (answers.some(({ text }) => text.includes('->')))
      throw new LeftOut('GIFT would take the "->" in its answer for a pair to match.');
    if (exact) writing.note('GIFT cannot say that capitals must match.');
    // The format's name keeps an answer that begins with "[" whole.
    return bestFirst(answers).map(
      (answer) =>
        `=%${percentOf(answer.credit, writing)}%${escape(patternOf(answer)).replace(/^\[/, '[plain][')}`,
    );
  }),
  matching: braced((question, writing) => {
    if (question.keepOrder) writing.note(ORDER_NOT_HELD);
    return pairsOf(question, writing).map(
      ([prompt, option]) =>
        `=${html(prompt)} -> ${escape(escapeHtml(inDropDown(option, writing)))}`,
    );
  }),
  essay: braced(({ guide }, { note }) => {
    if (guide) note('GIFT holds no guide for markers.');
    return [];
  }),
};

/** Tags go in comments, since Moodle's own are too short for an objective. */
const tagged = ({ item, piece }: { item: TagTexts; piece: string }): string =>
  [...tagEntries(item).map(([name, text]) => `// itemwise ${name}: ${text}`), piece].join('\n');

export const giftWriter: Writer<string> = {
  codecs,
  file(questions, { title }) {
    const paragraphs = categorySwitches(
      title,
      questions.map(({ item }) => item),
    ).flatMap((path, at) => [...(path ? [`$CATEGORY: ${path}`] : []), tagged(questions[at]!)]);
    return `${paragraphs.join('\n\n')}\n`;
  },
};
