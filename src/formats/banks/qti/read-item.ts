// A codec for each of QTI 1.2's types that Itemwise has a kind for.
import type { XmlElement } from '../../../archives/xml.js';
import { isTrueFalse, TRUE_FALSE } from '../../../domain/bank.js';
import type { NumericKey } from '../../../domain/kinds/numeric.js';
import { spellNumber } from '../../../domain/kinds/read-number.js';
import { MAX_OPTIONS } from '../../../domain/sizes.js';
import { notesOnWeights } from '../build.js';
import type { GapForm, Option } from '../forms.js';
import type { ParsedBody, ParsedQuestion } from '../intake.js';
import {
  LeftOut,
  otherType,
  textOnly,
  MOST_ANSWERS,
  tooManyAnswers,
  WRONG_FEEDBACK_LOST,
} from '../left-out.js';
import { asMatching } from '../ordering.js';
import type { SourceText } from '../text/read-text.js';
import { metadata, OWN_FIELDS, plainIn, RESPONSE, textIn, type Files } from './elements.js';
import { readCalculated } from './read-calculated.js';
import { earningRules, outcomeOf, wantedIn } from './scoring.js';

export interface QtiItem {
  element: XmlElement;
  presentation: XmlElement;
  responses: XmlElement[];
  rules: XmlElement[];
  file: Files;
  /** The feedback under these ids, which counts as placed from then on. */
  feedback: (ids: string[]) => SourceText[];
}

type Codec = (item: QtiItem) => ParsedBody;

const labelsIn = (element: XmlElement): XmlElement[] =>
  element.find(/^response_label$/).slice(0, 4 * MAX_OPTIONS);
const identOf = ({ attributes }: XmlElement): string => attributes.ident ?? '';

/** Other programs spell the two options as they please, and in either order. */
function asTrueFalse(options: Option<SourceText[]>[]): Option<SourceText[]>[] {
  const word = ({ text }: Option<SourceText[]>): string =>
    text
      .map((part) =>
        part.text
          .replace(/<[^<>]*>/g, '')
          .trim()
          .toLowerCase(),
      )
      .join('');
  const ordered = options.toSorted((one, other) => word(other).localeCompare(word(one)));
  const words = ordered.map((option) => word(option).replace(/^./, (first) => first.toUpperCase()));
  if (!isTrueFalse({ options: words })) return options;
  return ordered.map((option, place) => ({
    ...option,
    text: [{ text: TRUE_FALSE[place]!, markup: 'plain' }],
  }));
}

const single: Codec = ({ element, presentation, rules, file, feedback }) => {
  const labels = labelsIn(presentation).slice(0, MAX_OPTIONS + 1);
  const outcomes = labels.map((label) => outcomeOf(rules, identOf(label)));
  const best = Math.max(...outcomes.map(({ score }) => score));
  const alwaysShown = (id: string): boolean => outcomes.every((one) => one.feedback.has(id));
  const options = labels.map((label, place) => {
    const { score, feedback: shown } = outcomes[place]!;
    // Canvas goes by these ids, and New Quizzes writes no rules to show them.
    const ids = [
      `${identOf(label)}_fb`,
      ...[...shown].filter((id) => !alwaysShown(id)),
      score > 0 ? 'correct_fb' : 'general_incorrect_fb',
    ];
    return {
      text: textIn(label, file),
      credit: score / (best > 0 ? best : 1),
      feedback: feedback(ids),
    };
  });
  const trueFalse = /true.?false/i.test(
    metadata(element, 'question_type') + metadata(element, 'cc_profile'),
  );
  return { kind: 'single', options: trueFalse ? asTrueFalse(options) : options };
};

const multiple: Codec = ({ element, presentation, rules, file, feedback }) => {
  const earning = earningRules(rules);
  const right = new Set(
    earning.flatMap(({ test }) => wantedIn(test).map(({ text }) => text.trim())),
  );
  const options = labelsIn(presentation).map((label) => ({
    text: textIn(label, file),
    // Canvas takes off as much for a wrong option as it gives for a right one.
    credit: (right.has(identOf(label)) ? 1 : -1) / right.size,
    feedback: feedback([`${identOf(label)}_fb`]),
  }));
  const own = metadata(element, OWN_FIELDS.partCredit);
  // Canvas gives part credit, though its rule says all or nothing.
  const partCredit = own
    ? own === 'true'
    : metadata(element, 'question_type') !== '' || earning.length > 1;
  return {
    kind: 'multiple',
    options,
    partCredit,
    notes: partCredit && !own ? notesOnWeights(options) : [],
  };
};

const text: Codec = ({ rules }) => {
  const tests = earningRules(rules).flatMap(({ test, credit }) =>
    wantedIn(test).map((wanted) => ({ wanted, credit })),
  );
  const answers = tests.map(({ wanted, credit }) =>
    wanted.name === 'varsubstring'
      ? { text: `*${wanted.text.trim()}*`, credit, wildcard: true }
      : { text: wanted.text, credit },
  );
  return {
    kind: 'text',
    answers,
    exact: tests.some(({ wanted }) => wanted.attributes.case === 'Yes'),
  };
};

/** A rule gives a value, a range, or both. */
function numbersIn(test: XmlElement, credit: number): NumericKey['answers'] {
  const numbers = (names: RegExp): number[] => test.find(names).map((one) => parseFloat(one.text));
  const [values, lows, highs] = [numbers(/^varequal$/), numbers(/^vargte?$/), numbers(/^varlte?$/)];
  if (values.length > MOST_ANSWERS) throw tooManyAnswers();
  if (lows.length !== highs.length) throw new LeftOut('Its answer is a range with one end.');
  const ranges = lows.map((low, at) => [low, highs[at]!] as const);
  const apart = values.filter(
    (value) => !ranges.some(([low, high]) => value >= low && value <= high),
  );
  return [...ranges, ...apart.map((value) => [value, value] as const)].map(([low, high]) => {
    const value = Number(spellNumber((low + high) / 2));
    if (Number.isNaN(value)) throw new LeftOut('Its answer is not a number.');
    // Subtracting leaves noise in the last digits of the larger end.
    const amount = Number(((high - low) / 2).toPrecision(8));
    return {
      value: low === high ? low : value,
      tolerance: { amount: Math.abs(amount), relative: false },
      credit,
    };
  });
}

const numeric: Codec = ({ rules }) => ({
  kind: 'numeric',
  unit: '',
  answers: earningRules(rules).flatMap(({ test, credit }) => numbersIn(test, credit)),
});

/** The ids of the options that earn something, by the id of the part that they answer. */
function rightByPart({ rules }: QtiItem): (response: XmlElement, label: XmlElement) => boolean {
  const wanted = earningRules(rules).flatMap(({ test }) => wantedIn(test));
  const pairs = new Set(
    wanted.map(({ attributes, text: id }) => `${attributes.respident} ${id.trim()}`),
  );
  return (response, label) => pairs.has(`${identOf(response)} ${identOf(label)}`);
}

/** Canvas names no type for these, and means plain text even where it is about HTML. */
const dropDownText = (label: XmlElement, { element, file }: QtiItem): SourceText[] =>
  textIn(label, file).map((part) =>
    part.markup === 'moodle' && metadata(element, 'question_type')
      ? { ...part, markup: 'plain' }
      : part,
  );

const matching: Codec = (item) => {
  const { responses, presentation, file } = item;
  const isRight = rightByPart(item);
  const options = new Map<string, SourceText[]>();
  const prompts = responses.slice(0, MAX_OPTIONS + 1).map((response) => {
    const matches = labelsIn(response).flatMap((label) => {
      const option = dropDownText(label, item);
      const words = JSON.stringify(option);
      if (!options.has(words)) options.set(words, option);
      return isRight(response, label) ? [...options.keys()].indexOf(words) : [];
    });
    return { text: textIn(response, file), matches };
  });
  return {
    kind: 'matching',
    stem: textIn(presentation, file, true),
    prompts,
    options: [...options.values()],
  };
};

/** The stem names each gap as [name]. Every answer listed for a typed gap is right. */
const blanks =
  (typedByDefault: boolean): Codec =>
  (item) => {
    const { responses, presentation, file } = item;
    const isRight = rightByPart(item);
    const gaps = responses.slice(0, 100).map((response): GapForm<SourceText[]> => {
      const labels = labelsIn(response);
      // New Quizzes says of each gap how it is answered and marked.
      const { answer_type: type, scoring_algorithm: marking = '' } = labels[0]?.attributes ?? {};
      if (/regex/i.test(marking))
        throw new LeftOut('One of its gaps is marked by a regular expression.');
      if (type ? type !== 'openEntry' : !typedByDefault) {
        const options = labels.map((label) => ({
          text: dropDownText(label, item),
          credit: Number(isRight(response, label)),
          feedback: [],
        }));
        return { kind: 'single', weight: 1, options };
      }
      const answers = labels.map((label) =>
        /contains/i.test(marking)
          ? { text: `*${plainIn(label)}*`, credit: 1, wildcard: true }
          : { text: plainIn(label), credit: 1 },
      );
      return { kind: 'text', weight: 1, answers, exact: false };
    });
    const numbers = new Map<string, number>();
    for (const [at, response] of responses.entries()) {
      numbers.set(identOf(response).replace(/^response_/, ''), at + 1);
      for (const { text: name } of textIn(response, file)) numbers.set(name.trim(), at + 1);
    }
    const stem = textIn(presentation, file, true).map((part) => ({
      ...part,
      text: part.text.replace(/\[([^[\]]{1,100})\]/g, (whole, name: string) =>
        numbers.has(name) ? `[[${numbers.get(name)}]]` : whole,
      ),
    }));
    return { kind: 'blanks', stem, gaps };
  };

const ordering: Codec = ({ presentation, rules, file }) => {
  const labels = new Map(
    labelsIn(presentation).map((label) => [identOf(label), textIn(label, file)]),
  );
  const order = earningRules(rules).flatMap(({ test }) =>
    wantedIn(test).map(({ text: id }) => labels.get(id.trim())),
  );
  if (order.length !== labels.size || order.includes(undefined))
    throw new LeftOut('Its right order cannot be told.');
  return asMatching(order.map((parts) => parts!));
};

const essay: Codec = ({ element, file }) => ({
  kind: 'essay',
  guide: [
    { text: metadata(element, OWN_FIELDS.guide), markup: 'itemwise' },
    ...element.find(/^solution$/).flatMap((solution) => textIn(solution, file)),
  ],
});

/** By the type that Canvas or a Common Cartridge declares, without its punctuation. */
const TYPES = new Map<string, Codec>(
  Object.entries({
    ...{ multiplechoice: single, truefalse: single, eitheror: single },
    ...{
      multipleanswers: multiple,
      multipleresponse: multiple,
      shortanswer: text,
      fib: text,
      patternmatch: text,
    },
    ...{ numerical: numeric, calculated: readCalculated, essay, matching, ordering },
    ...{ fillinmultipleblanks: blanks(true), multipledropdowns: blanks(false) },
  }),
);

function codecOf({ element, responses, rules }: QtiItem): Codec {
  const declared = (metadata(element, 'question_type') || metadata(element, 'cc_profile')).replace(
    /^cc\.|\.v\dp\d$|_question$/g,
    '',
  );
  const [response, another] = responses;
  if (declared === 'text_only' || (!declared && !response)) throw textOnly();
  const named = TYPES.get(declared.toLowerCase().replace(/[^a-z]/g, ''));
  if (declared && !named) throw otherType(declared.replaceAll('_', ' '));
  if (named && named !== single) return named;
  if (!response) throw new LeftOut('It has fewer than 2 options.');
  const isChoice = (one: XmlElement): boolean => one.find(/^render_choice$/).length > 0;
  if (another) {
    if (!named && responses.every((one) => isChoice(one) && one.child('material'))) return matching;
    throw otherType('one with several parts');
  }
  const cardinality = response.attributes.rcardinality?.toLowerCase();
  if (cardinality === 'ordered' && response.find(/^render_hotspot$/).length === 0) return ordering;
  if (isChoice(response)) return cardinality === 'multiple' ? multiple : single;
  const [box] = response.find(/^render_fib$/);
  if (!box) throw otherType('one that is answered on a picture or a slider');
  if (earningRules(rules).every(({ test }) => test.child('other'))) return essay;
  return response.name === 'response_num' ||
    /decimal|integer|scientific/i.test(box.attributes.fibtype ?? '')
    ? numeric
    : text;
}

export function readItem(element: XmlElement, file: Files): ParsedQuestion {
  const presentation = element.child('presentation');
  if (!presentation) throw textOnly();
  const unplaced = new Map(
    element
      .children('itemfeedback')
      .flatMap((one) => (one.child('solution') ? [] : [[identOf(one), one] as const])),
  );
  const all = new Map(unplaced);
  const feedback: QtiItem['feedback'] = (ids) =>
    [...new Set(ids)].flatMap((id) => {
      unplaced.delete(id);
      return all.has(id) ? textIn(all.get(id)!, file) : [];
    });
  const item = {
    element,
    presentation,
    responses: presentation.find(RESPONSE),
    rules: element.find(/^respcondition$/),
    file,
    feedback,
  };
  const codec = codecOf(item);
  const found = codec(item);
  // Only options have feedback of their own here.
  const general = [...unplaced.keys()].filter(
    (id) => codec === single || codec === essay || /^(general|correct)(_fb)?$/.test(id),
  );
  const explanation = [...feedback(general), ...(found.explanation ?? [])];
  const choices = presentation.find(/^render_choice$/);
  return {
    stem: [
      ...textIn(presentation, file),
      ...choices.flatMap((choice) =>
        choice.children('material').flatMap((material) => textIn(material, file)),
      ),
    ],
    points: Number(metadata(element, 'points_possible') || metadata(element, 'cc_weighting') || 1),
    keepOrder: choices.some(({ attributes }) => attributes.shuffle === 'No'),
    ...found,
    explanation,
    notes: [...(found.notes ?? []), ...(unplaced.size > 0 ? [WRONG_FEEDBACK_LOST] : [])],
  };
}
