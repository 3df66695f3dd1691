// Each kind as Canvas writes it. A codec gives the content of an <item>.
import { isTrueFalse } from '../../../domain/bank.js';
import { GAP_MARK } from '../../../domain/kinds/blanks.js';
import { formulaOf } from '../../../domain/kinds/formula.js';
import { spellNumber } from '../../../domain/kinds/read-number.js';
import { isRight, rightPlaces, type GapForm, type Outgoing } from '../forms.js';
import {
  CONSTRAINTS_NOT_HELD,
  numberSets,
  respelled,
  withBrackets,
  type Spellings,
} from '../formulas.js';
import { LeftOut } from '../left-out.js';
import { ownFields } from '../tags.js';
import { framedStem } from '../text/frame.js';
import { canvasFormula } from '../text/html-maths.js';
import { htmlWriter } from '../text/to-html.js';
import {
  inDropDown,
  literalAnswers,
  rightOnly,
  textsOf,
  type Codecs,
  type Writing,
} from '../writer.js';
import { element } from '../xml-writing.js';
import { OWN_FIELDS } from './elements.js';

/** Past 16 KB, Canvas puts an apology in place of the stem. */
const MAX_STEM_HTML = 16_000;
const RESPONSE = 'response1';
const toHtml = htmlWriter((name) => `$IMS-CC-FILEBASE$/images/${name}`, canvasFormula);

const material = (text: string, texttype = 'text/html'): string =>
  element('material', {}, [element('mattext', { texttype }, text)]);

/** Canvas keeps only the plain text of an option or comment unless its HTML has an element. */
function choiceMaterial(text: string): string {
  const html = toHtml(text);
  if (html.includes('<')) return material(html);
  return material(
    html.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
    'text/plain',
  );
}

export const fields = (values: Record<string, string>): string =>
  element(
    'qtimetadata',
    {},
    Object.entries(values).map(([label, entry]) =>
      element('qtimetadatafield', {}, [
        element('fieldlabel', {}, label),
        element('fieldentry', {}, entry),
      ]),
    ),
  );

const plainMaterial = (text: string): string => material(text, 'text/plain');
const labelAt = (place: number): string => String(1001 + place);
const equals = (value: string, respident = RESPONSE, more = {}): string =>
  element('varequal', { respident, ...more }, value);
const OTHER = element('other', {});

const rule = (tests: string[], goOn: 'Yes' | 'No', ...effects: string[]): string =>
  element('respcondition', { continue: goOn }, [element('conditionvar', {}, tests), ...effects]);
const fullMarks = (...tests: string[]): string =>
  rule(tests, 'No', element('setvar', { action: 'Set', varname: 'SCORE' }, '100'));
const shareOf = (parts: number, ...tests: string[]): string =>
  rule(
    tests,
    'Yes',
    element('setvar', { action: 'Add', varname: 'SCORE' }, (100 / parts).toFixed(2)),
  );

const offering = (labels: [id: string, material: string][], { keepOrder }: Outgoing): string =>
  element(
    'render_choice',
    keepOrder ? { shuffle: 'No' } : {},
    labels.map(([ident, content]) => element('response_label', { ident }, [content])),
  );

const typedResponse = (attributes = {}): string =>
  element('response_str', { ident: RESPONSE, rcardinality: 'Single' }, [
    element('render_fib', attributes, [
      element('response_label', { ident: 'answer1', rshuffle: 'No' }),
    ]),
  ]);

interface ItemParts {
  type: string;
  responses: string[];
  rules: string[];
  fields?: Record<string, string>;
  /** Feedback for each option, in order. */
  comments?: string[];
  extension?: string;
  /** Puts a kind's own marks, for gaps or variables, into the stem's HTML. */
  marked?: (html: string) => string;
}

function itemOf(question: Outgoing, writing: Writing, parts: ItemParts): string[] {
  if (writing.inUnevenPool)
    writing.note('In Canvas, each question of a group gets the marks of its first.');
  const { concept, section } = question;
  const { marked = (html) => html, comments: given = [] } = parts;
  const stem = marked(framedStem(question, toHtml));
  if (stem.length > MAX_STEM_HTML) throw new LeftOut('Its stem is longer than Canvas takes.');
  const comments = [
    { test: OTHER, id: 'general_fb', text: question.explanation },
    ...given.map((text, place) => ({
      test: equals(labelAt(place)),
      id: `${labelAt(place)}_fb`,
      text,
    })),
  ].filter(({ text }) => text !== '');
  const score = { maxvalue: 100, minvalue: 0, varname: 'SCORE', vartype: 'Decimal' };
  return [
    element('itemmetadata', {}, [
      fields({
        question_type: `${parts.type}_question`,
        points_possible: String(question.points),
        ...(given.length > 0 && {
          original_answer_ids: given.map((_, place) => labelAt(place)).join(),
        }),
        ...(concept && { [OWN_FIELDS.concept]: concept }),
        ...ownFields(question),
        ...(section && !section.draw && { [OWN_FIELDS.section]: section.title }),
        ...parts.fields,
      }),
    ]),
    element('presentation', {}, [material(`<div>${stem}</div>`), ...parts.responses]),
    element('resprocessing', {}, [
      element('outcomes', {}, [element('decvar', score)]),
      ...comments.map(({ test, id }) =>
        rule(
          [test],
          'Yes',
          element('displayfeedback', { feedbacktype: 'Response', linkrefid: id }),
        ),
      ),
      ...parts.rules,
    ]),
    ...(parts.extension ? [element('itemproc_extension', {}, [parts.extension])] : []),
    ...comments.map(({ id, text }) =>
      element('itemfeedback', { ident: id }, [element('flow_mat', {}, [choiceMaterial(text)])]),
    ),
  ];
}

const choices = (
  question: Outgoing<'single' | 'multiple'>,
  rcardinality: string,
): Pick<ItemParts, 'responses' | 'comments'> => ({
  responses: [
    element('response_lid', { ident: RESPONSE, rcardinality }, [
      offering(
        question.options.map(({ text }, place) => [labelAt(place), choiceMaterial(text)]),
        question,
      ),
    ]),
  ],
  comments: question.options.map(({ feedback }) => feedback),
});

const CAPITALS_NOT_HELD = 'Canvas does not ask that capitals match.';

/** What a gap offers or accepts, each with whether it is right. */
function gapAnswers(gap: GapForm<string>, writing: Writing): { text: string; credit: number }[] {
  if (gap.kind === 'single') {
    rightOnly(gap.options, writing);
    return gap.options;
  }
  if (gap.kind === 'text') {
    if (gap.exact) writing.note(CAPITALS_NOT_HELD);
    return literalAnswers(gap, writing).map((text) => ({ text, credit: 1 }));
  }
  writing.note('Canvas marks a number in a gap as text, so it must be typed exactly.');
  return rightOnly(gap.answers, writing).map(({ value }) => ({ text: String(value), credit: 1 }));
}

const TO_CANVAS: Spellings = {
  'log/1': 'ln($1)',
  log10: 'log($1, 10)',
  log2: 'log($1, 2)',
  exp: '(e ^ ($1))',
  pow: '(($1) ^ ($2))',
  'round/2': '(round(($1) * 10 ^ ($2)) / 10 ^ ($2))',
  '%': '(($1) - ($2) * floor(($1) / ($2)))',
  mod: '(($1) - ($2) * floor(($1) / ($2)))',
  '!': 'fact($1)',
  factorial: 'fact($1)',
  ...Object.fromEntries(
    'cbrt sign atan2 sinh cosh tanh < <= > >= == != and or not ConditionalNode RelationalNode'
      .split(' ')
      .map((name) => [name, null]),
  ),
};

/** Canvas rounds its answer to so many places. At this many, the reader takes it as not rounded. */
export const UNROUNDED = 10;

function calculated(question: Outgoing<'calculated'>, writing: Writing): string[] {
  const { variables, formula, tolerance } = question;
  if (question.options.length > 0)
    throw new LeftOut('Canvas has no calculated question with options.');
  if (question.constraints.length > 0) writing.note(CONSTRAINTS_NOT_HELD);
  const names = variables.map(({ name }) => name);
  if (names.some((name) => question.explanation.includes(`{{${name}}}`)))
    writing.note('Canvas does not put the numbers into its explanation.');
  const sets = numberSets(writing.item).map((set, place) =>
    element('var_set', { ident: labelAt(place) }, [
      ...names.map((name) => element('var', { name }, String(set[name]))),
      element('answer', {}, spellNumber(formulaOf(formula).evaluate(set))),
    ]),
  );
  return itemOf(question, writing, {
    type: 'calculated',
    responses: [typedResponse({ fibtype: 'Decimal' })],
    rules: [fullMarks(OTHER)],
    marked: (html) => withBrackets(html, names, '[]'),
    extension: element('calculated', {}, [
      element(
        'answer_tolerance',
        {},
        tolerance.relative ? `${spellNumber(100 * tolerance.amount)}%` : String(tolerance.amount),
      ),
      element('formulas', { decimal_places: UNROUNDED }, [
        element(
          'formula',
          {},
          respelled(formula, TO_CANVAS, new Map(names.map((name) => [name, name]))),
        ),
      ]),
      element(
        'vars',
        {},
        variables.map(({ name, min, max, decimals }) =>
          element('var', { name, scale: decimals }, [
            element('min', {}, String(min)),
            element('max', {}, String(max)),
          ]),
        ),
      ),
      element('var_sets', {}, sets),
    ]),
  });
}

export const codecs: Codecs<string[]> = {
  single(question, writing) {
    const { options } = question;
    if (rightOnly(options, writing).length > 1)
      writing.note('It accepts several options. See that Canvas does, as its editor shows one.');
    return itemOf(question, writing, {
      type: isTrueFalse({ options: textsOf(options) }) ? 'true_false' : 'multiple_choice',
      ...choices(question, 'Single'),
      rules: rightPlaces(options).map((place) => fullMarks(equals(labelAt(place)))),
    });
  },
  multiple(question, writing) {
    const { options, partCredit } = question;
    const right = rightPlaces(options).length;
    if (!partCredit || (right < options.length && 2 * right !== options.length))
      writing.note(
        'Canvas gives part credit by its own rule: a wrong option takes off what a right one earns.',
      );
    const tests = options.map((option, place) =>
      isRight(option) ? equals(labelAt(place)) : element('not', {}, [equals(labelAt(place))]),
    );
    return itemOf(question, writing, {
      type: 'multiple_answers',
      ...choices(question, 'Multiple'),
      rules: [fullMarks(element('and', {}, tests))],
      fields: { [OWN_FIELDS.partCredit]: String(partCredit) },
    });
  },
  numeric: (question, writing) =>
    itemOf(question, writing, {
      type: 'numerical',
      responses: [typedResponse({ fibtype: 'Decimal' })],
      rules: rightOnly(question.answers, writing).map(
        ({ value, tolerance: { amount, relative } }) => {
          const margin = relative ? amount * Math.abs(value) : amount;
          const end = (name: string, number: number): string =>
            element(name, { respident: RESPONSE }, String(Number(number.toPrecision(15))));
          return fullMarks(
            element('or', {}, [
              equals(String(value)),
              element('and', {}, [end('vargte', value - margin), end('varlte', value + margin)]),
            ]),
          );
        },
      ),
    }),
  text(question, writing) {
    if (question.exact) writing.note(CAPITALS_NOT_HELD);
    const tests = literalAnswers(question, writing).map((text) =>
      equals(text, RESPONSE, question.exact ? { case: 'Yes' } : {}),
    );
    return itemOf(question, writing, {
      type: 'short_answer',
      responses: [typedResponse()],
      rules: [fullMarks(...tests)],
    });
  },
  calculated,
  blanks(question, writing) {
    const { gaps } = question;
    const dropDowns = gaps.filter(({ kind }) => kind === 'single').length;
    if (dropDowns > 0 && dropDowns < gaps.length)
      throw new LeftOut('In Canvas, gaps are all typed or all drop-downs.');
    if (gaps.some(({ weight }) => weight !== gaps[0]!.weight))
      writing.note('In Canvas, each gap is worth the same.');
    const parts = gaps.map((gap, at) => ({
      name: `gap${at + 1}`,
      answers: gapAnswers(gap, writing).map((answer, place) => ({
        ...answer,
        id: labelAt(1000 * at + place),
      })),
    }));
    return itemOf(question, writing, {
      type: dropDowns > 0 ? 'multiple_dropdowns' : 'fill_in_multiple_blanks',
      marked: (html) => html.replace(GAP_MARK, '[gap$1]'),
      responses: parts.map(({ name, answers }) =>
        element('response_lid', { ident: `response_${name}` }, [
          plainMaterial(name),
          offering(
            answers.map(({ id, text }) => [id, plainMaterial(text)]),
            question,
          ),
        ]),
      ),
      rules: parts.flatMap(({ name, answers }) =>
        answers
          .filter(isRight)
          .map(({ id }) => shareOf(gaps.length, equals(id, `response_${name}`))),
      ),
    });
  },
  matching(question, writing) {
    const { prompts } = question;
    if (prompts.some(({ matches }) => matches.length > 1))
      writing.note('A prompt accepts several options. In the file only the first is right.');
    const options = offering(
      question.options.map((option, place) => [
        labelAt(100 + place),
        plainMaterial(inDropDown(option, writing)),
      ]),
      question,
    );
    return itemOf(question, writing, {
      type: 'matching',
      responses: prompts.map(({ text }, place) =>
        element('response_lid', { ident: `response_${labelAt(place)}` }, [
          choiceMaterial(text),
          options,
        ]),
      ),
      rules: prompts.map(({ matches }, place) =>
        shareOf(prompts.length, equals(labelAt(100 + matches[0]!), `response_${labelAt(place)}`)),
      ),
    });
  },
  essay(question, writing) {
    const { guide } = question;
    if (guide) writing.note('Canvas does not show its guide for markers.');
    return itemOf(question, writing, {
      type: 'essay',
      responses: [typedResponse()],
      rules: [rule([OTHER], 'No')],
      fields: guide ? { [OWN_FIELDS.guide]: guide } : {},
    });
  },
};
