import { isTrueFalse } from '../../../domain/bank.js';
import { imagesIn } from '../../../domain/images.js';
import type { CalculatedKey } from '../../../domain/kinds/calculated.js';
import { escapeHtml } from '../../../domain/plain-text.js';
import { rightPlaces, type Option, type Outgoing } from '../forms.js';
import {
  CONSTRAINTS_NOT_HELD,
  numberSets,
  respelled,
  withBrackets,
  type Spellings,
} from '../formulas.js';
import { ownFields } from '../tags.js';
import { framedStem } from '../text/frame.js';
import { htmlWriter } from '../text/to-html.js';
import {
  base64,
  inDropDown,
  needsItsOrder,
  oneLine,
  pairsOf,
  textsOf,
  type Codecs,
  type Writer,
  type Writing,
} from '../writer.js';
import { element, xmlDocument } from '../xml-writing.js';
import { absolute, bestFirst, patternOf, percentOf, weighted } from './answers.js';
import { categorySwitches, describeSection, drawNotHeld, sectionPath } from './categories.js';
import { writeCloze } from './cloze.js';

const toHtml = htmlWriter((name) => `@@PLUGINFILE@@/${name}`);
/** Outside CDATA, Moodle drops a space that stands between two entities, as in `</b> <i>`. */
const textElement = (text: string): string =>
  /[<>&]/.test(text)
    ? `<text><![CDATA[${text.replaceAll(']]>', ']]]]><![CDATA[>')}]]></text>`
    : element('text', {}, text);
const words = (name: string, text: string | number): string =>
  element(name, {}, [textElement(String(text))]);
const settings = (values: Record<string, string | number | boolean>): string[] =>
  Object.entries(values).map(([name, value]) => element(name, {}, String(value)));

/** Each text has a file area of its own. */
const content = (text: string, { images }: Writing, html = toHtml(text)): string[] => [
  textElement(html),
  ...[...new Set(imagesIn(text).map(({ name }) => name))].map((name) =>
    element('file', { name, path: '/', encoding: 'base64' }, base64(images.get(name)!)),
  ),
];

const HTML = { format: 'html' };

/** `marked` puts a kind's own marks, for gaps or variables, into the HTML of its texts. */
function questionOf(
  type: string,
  question: Outgoing,
  writing: Writing,
  rest: string[],
  marked: (html: string, isStem: boolean) => string = (html) => html,
): string {
  const { stimulus, stem, explanation, section } = question;
  if (section?.draw) writing.note(drawNotHeld(section));
  return element('question', { type }, [
    words('name', oneLine(question.id)),
    element(
      'questiontext',
      HTML,
      content(stimulus + stem, writing, marked(framedStem(question, toHtml), true)),
    ),
    element(
      'generalfeedback',
      HTML,
      content(explanation, writing, marked(toHtml(explanation), false)),
    ),
    ...settings({ defaultgrade: question.points }),
    ...settings(ownFields(question)),
    ...rest,
  ]);
}

const choice = ({ text, credit, feedback }: Option<string>, writing: Writing): string =>
  element('answer', { fraction: percentOf(credit, writing), ...HTML }, [
    ...content(text, writing),
    element('feedback', HTML, content(feedback, writing)),
  ]);

const typedAnswer = (text: string, credit: number, writing: Writing, rest: string[] = []): string =>
  element('answer', { fraction: percentOf(credit, writing), format: 'plain_text' }, [
    textElement(text),
    ...rest,
  ]);

const multichoice = (
  question: Outgoing<'single' | 'multiple'>,
  options: Option<string>[],
  writing: Writing,
): string =>
  questionOf('multichoice', question, writing, [
    ...settings({
      single: question.kind === 'single',
      shuffleanswers: !needsItsOrder(question),
      answernumbering: 'ABCD',
    }),
    ...options.map((option) => choice(option, writing)),
  ]);

/** A unit may be typed or left out, as in Itemwise. */
const units = (unit: string): string[] => [
  ...settings({ unitgradingtype: 0, unitpenalty: 0, showunits: unit ? 0 : 3, unitsleft: 0 }),
  ...(unit
    ? [element('units', {}, [element('unit', {}, settings({ multiplier: 1, unit_name: unit }))])]
    : []),
];

const TO_PHP: Spellings = {
  pi: 'pi()',
  e: 'exp(1)',
  '^': 'pow($1, $2)',
  '%': '(($1) - ($2) * floor(($1) / ($2)))',
  mod: '(($1) - ($2) * floor(($1) / ($2)))',
  cbrt: '((($1) < 0 ? -1 : 1) * pow(abs($1), 1 / 3))',
  sign: '((($1) > 0) - (($1) < 0))',
  log2: 'log($1, 2)',
  ...{ '!': null, factorial: null, and: null, or: null, not: null, RelationalNode: null },
};

const dataset = (
  { name, min, max, decimals }: CalculatedKey['variables'][number],
  sets: Record<string, number>[],
): string =>
  element('dataset_definition', {}, [
    ...[words('status', 'private'), words('name', name), ...settings({ type: 'calculated' })],
    ...[
      words('distribution', 'uniform'),
      words('minimum', min),
      words('maximum', max),
      words('decimals', decimals),
    ],
    ...settings({ itemcount: sets.length }),
    element(
      'dataset_items',
      {},
      sets.map((set, at) =>
        element('dataset_item', {}, settings({ number: at + 1, value: set[name]! })),
      ),
    ),
    ...settings({ number_of_items: sets.length }),
  ]);

function calculated(question: Outgoing<'calculated'>, writing: Writing): string {
  const { variables, formula, tolerance, options, unit } = question;
  const names = variables.map(({ name }) => name);
  const inPhp = (one: string): string =>
    respelled(one, TO_PHP, new Map(names.map((name) => [name, `{${name}}`])));
  const marking = settings({
    ...{ tolerance: tolerance.amount, tolerancetype: tolerance.relative ? 1 : 2 },
    // To four significant figures.
    ...{ correctanswerformat: 2, correctanswerlength: 4 },
  });
  const answers =
    options.length === 0
      ? [typedAnswer(inPhp(formula), 1, writing, marking), ...units(unit)]
      : options.map((option) =>
          typedAnswer(
            `{=${inPhp(option)}} ${unit}`.trim(),
            Number(option === formula),
            writing,
            marking,
          ),
        );
  if (question.constraints.length > 0) writing.note(CONSTRAINTS_NOT_HELD);
  const sets = numberSets(writing.item);
  return questionOf(
    options.length === 0 ? 'calculated' : 'calculatedmulti',
    question,
    writing,
    [
      ...settings({ synchronize: 0, single: true, answernumbering: 'ABCD', shuffleanswers: 1 }),
      ...answers,
      element(
        'dataset_definitions',
        {},
        variables.map((variable) => dataset(variable, sets)),
      ),
    ],
    (html) => withBrackets(html, names, '{}'),
  );
}

const codecs: Codecs<string> = {
  single(question, writing) {
    const { options } = question;
    const isPlain =
      options.filter(({ credit }) => credit > 0).length === 1 && rightPlaces(options).length === 1;
    if (!isPlain || !isTrueFalse({ options: textsOf(options) }))
      return multichoice(question, options, writing);
    const answers = options.map((option) =>
      choice({ ...option, text: option.text.toLowerCase() }, writing),
    );
    return questionOf('truefalse', question, writing, answers);
  },
  multiple: (question, writing) => multichoice(question, weighted(question, writing), writing),
  numeric: (question, writing) =>
    questionOf('numerical', question, writing, [
      ...bestFirst(question.answers).map(({ value, tolerance, credit }) =>
        typedAnswer(
          String(value),
          credit,
          writing,
          settings({ tolerance: absolute(value, tolerance) }),
        ),
      ),
      ...units(question.unit),
    ]),
  text: (question, writing) =>
    questionOf('shortanswer', question, writing, [
      ...settings({ usecase: Number(question.exact) }),
      ...bestFirst(question.answers).map((answer) =>
        typedAnswer(patternOf(answer), answer.credit, writing),
      ),
    ]),
  calculated,
  blanks: (question, writing) =>
    questionOf('cloze', question, writing, [], (html, isStem) => {
      if (!isStem) return html;
      const { text, points } = writeCloze(html, question);
      if (points !== question.points)
        writing.note('Moodle gives each gap whole marks. Set the question’s marks in the quiz.');
      return text;
    }),
  matching: (question, writing) =>
    questionOf('matching', question, writing, [
      ...settings({ shuffleanswers: !question.keepOrder }),
      ...pairsOf(question, writing).map(([prompt, option]) =>
        element('subquestion', HTML, [
          ...content(prompt, writing),
          words('answer', escapeHtml(inDropDown(option, writing))),
        ]),
      ),
    ]),
  essay: (question, writing) =>
    questionOf('essay', question, writing, [
      ...settings({ responseformat: 'editor', responserequired: 1, attachments: 0 }),
      element('graderinfo', HTML, [textElement(toHtml(question.guide))]),
    ]),
};

const category = (path: string, info = ''): string =>
  element('question', { type: 'category' }, [
    words('category', path),
    ...(info ? [element('info', HTML, [textElement(info)])] : []),
  ]);

export const moodleWriter: Writer<string> = {
  codecs,
  file(questions, { title }) {
    const items = questions.map(({ item }) => item);
    const all = categorySwitches(title, items).flatMap((path, at) => {
      const { section } = items[at]!;
      const opens = section && section.title !== items[at - 1]?.section?.title;
      return [
        ...(opens ? [category(sectionPath(title, section), describeSection(section))] : []),
        ...(path ? [category(path)] : []),
        questions[at]!.piece,
      ];
    });
    return xmlDocument(element('quiz', {}, all));
  },
};
