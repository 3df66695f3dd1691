// A codec for each interaction of QTI 2 that Itemwise has a kind for.
import type { XmlElement } from '../../../archives/xml.js';
import type { Tolerance } from '../../../domain/kinds/numeric.js';
import { MAX_OPTIONS } from '../../../domain/sizes.js';
import { notesOnWeights } from '../build.js';
import type { Form, Option } from '../forms.js';
import type { ParsedBody, ParsedQuestion } from '../intake.js';
import { LeftOut, otherType, textOnly, WRONG_FEEDBACK_LOST } from '../left-out.js';
import { asMatching } from '../ordering.js';
import { markupOf, type Files } from '../qti/elements.js';
import type { SourceText } from '../text/read-text.js';
import { creditsIn, replaced, valuesIn } from './elements.js';

const INTERACTION = /Interaction$/;
const FEEDBACK = /^feedback(Inline|Block)$/;
const MOST_PARTS = 100;

interface Interaction {
  element: XmlElement;
  item: XmlElement;
  declaration: XmlElement | undefined;
  credits: Map<string, number>;
  html: (element: XmlElement) => SourceText[];
  /** The feedback for choosing an option, which counts as placed from then on. */
  feedbackOn: (choice: XmlElement) => SourceText[];
}

const idOf = ({ attributes }: XmlElement): string => attributes.identifier ?? '';

const optionsOf = ({ element, credits, html, feedbackOn }: Interaction): Option<SourceText[]>[] =>
  element
    .find(/^(simple|inline)Choice$/)
    .slice(0, MAX_OPTIONS + 1)
    .map((choice) => ({
      text: html(choice),
      credit: credits.get(idOf(choice)) ?? 0,
      feedback: feedbackOn(choice),
    }));

function choice(interaction: Interaction): ParsedBody {
  const { declaration } = interaction;
  const options = optionsOf(interaction);
  // Blackboard declares every response as multiple, and then allows one choice.
  if (
    declaration?.attributes.cardinality !== 'multiple' ||
    interaction.element.attributes.maxChoices === '1'
  )
    return { kind: 'single', options };
  const partCredit = declaration.child('mapping') !== undefined;
  const total = options.reduce((sum, { credit }) => sum + Math.max(0, credit), 0);
  const shares = options.map(({ credit }) => ({ credit: credit / total }));
  return { kind: 'multiple', options, partCredit, notes: partCredit ? notesOnWeights(shares) : [] };
}

/** A tolerance is given in the rule that compares the response, and a relative one as a percentage. */
function toleranceOf({ element, item }: Interaction): Tolerance {
  const names = (test: XmlElement): boolean =>
    test.find(/^variable$/).some((one) => idOf(one) === element.attributes.responseIdentifier);
  const tests = item.find(/^(equal|equalRounded|[gl]te?)$/).filter(names);
  if (tests.some(({ name }) => name !== 'equal'))
    throw new LeftOut('Its number is marked by a rule that cannot be read.');
  const { toleranceMode = 'exact', tolerance = '0' } = tests[0]?.attributes ?? {};
  const [below = 0, above = below] =
    toleranceMode === 'exact' ? [] : tolerance.trim().split(/\s+/).map(Number);
  if (below !== above) throw new LeftOut('Its tolerance is not the same on both sides.');
  const relative = toleranceMode === 'relative';
  return { amount: relative ? below / 100 : below, relative };
}

function typed(interaction: Interaction): Form<SourceText[], 'text' | 'numeric'> {
  const { declaration, credits } = interaction;
  if (/^(float|integer)$/.test(declaration?.attributes.baseType ?? '')) {
    const tolerance = toleranceOf(interaction);
    return {
      kind: 'numeric',
      unit: '',
      answers: [...credits].map(([value, credit]) => ({ value: Number(value), tolerance, credit })),
    };
  }
  const entries = declaration?.find(/^mapEntry$/) ?? [];
  const spellings = new Set(
    [...credits].map(([text, credit]) => `${credit} ${text.toLowerCase()}`),
  );
  const gradesCapitals =
    spellings.size > new Set([...credits.keys()].map((text) => text.toLowerCase())).size;
  const exact =
    gradesCapitals || entries.some(({ attributes }) => attributes.caseSensitive === 'true');
  return { kind: 'text', answers: [...credits].map(([text, credit]) => ({ text, credit })), exact };
}

function match({ element, credits, html }: Interaction): ParsedBody {
  const [prompts = [], options = []] = element
    .children('simpleMatchSet')
    .map((set) => set.children().slice(0, MOST_PARTS));
  const isPair = (one: XmlElement, other: XmlElement): boolean =>
    (credits.get(`${idOf(one)} ${idOf(other)}`) ?? 0) > 0;
  const matched = prompts.map((prompt) => ({
    text: html(prompt),
    matches: options.flatMap((option, at) => (isPair(prompt, option) ? at : [])),
  }));
  if (matched.some(({ matches }) => matches.length > 1))
    throw otherType('matching with several ticks in a row');
  return { kind: 'matching', prompts: matched, options: options.map(html) };
}

function order({ element, declaration, html }: Interaction): ParsedBody {
  const choices = new Map(element.children('simpleChoice').map((one) => [idOf(one), one]));
  const inOrder = valuesIn(declaration?.child('correctResponse')).flatMap(
    (id) => choices.get(id) ?? [],
  );
  if (inOrder.length !== choices.size) throw new LeftOut('Its right order cannot be told.');
  return asMatching(inOrder.map(html));
}

function gapMatch({ element, credits, html }: Interaction): ParsedBody {
  const words = element.children('gapText').slice(0, MAX_OPTIONS + 1);
  const gaps = element
    .find(/^gap$/)
    .slice(0, MOST_PARTS)
    .map((gap) => ({
      kind: 'single' as const,
      weight: 1,
      options: words.map((word) => ({
        text: html(word),
        credit: Number((credits.get(`${idOf(word)} ${idOf(gap)}`) ?? 0) > 0),
        feedback: [],
      })),
    }));
  return { kind: 'blanks', gaps };
}

const WHOLE = new Map<string, (interaction: Interaction) => ParsedBody>([
  ['choiceInteraction', choice],
  ['textEntryInteraction', typed],
  ['matchInteraction', match],
  ['orderInteraction', order],
  ['gapMatchInteraction', gapMatch],
  [
    'extendedTextInteraction',
    (one) =>
      one.credits.size > 0 && one.declaration?.child('mapping')
        ? typed(one)
        : {
            kind: 'essay',
            guide: [...one.credits.keys()].map((text) => ({ text, markup: 'plain' })),
          },
  ],
]);

const GAPS = new Map<
  string,
  (interaction: Interaction) => Form<SourceText[], 'text' | 'numeric' | 'single'>
>([
  ['textEntryInteraction', typed],
  [
    'inlineChoiceInteraction',
    (one) => ({
      kind: 'single',
      options: optionsOf(one).map((option) => ({ ...option, feedback: [] })),
    }),
  ],
]);

function kindIn(interactions: Interaction[]): ParsedBody {
  const [first, another] = interactions;
  if (!first) throw textOnly();
  const whole = WHOLE.get(first.element.name);
  if (whole && !another) return whole(first);
  const gaps = interactions.map((one) => {
    const gap = GAPS.get(one.element.name);
    if (gap) return { ...gap(one), weight: 1 };
    throw otherType(
      another ? 'one with several parts' : one.element.name.replace(INTERACTION, ' interaction'),
    );
  });
  return { kind: 'blanks', gaps };
}

/** Blackboard writes 0 for a question that is in no test. */
function pointsOf(item: XmlElement): number {
  const outcome = (id: string): XmlElement | undefined =>
    item.children('outcomeDeclaration').find((one) => idOf(one) === id);
  return (
    Number(
      valuesIn(outcome('MAXSCORE')?.child('defaultValue'))[0] ??
        outcome('SCORE')?.attributes.normalMaximum,
    ) || 1
  );
}

export function readItem2(item: XmlElement, file: Files): ParsedQuestion {
  const body = item.child('itemBody');
  if (!body) throw textOnly();
  if (item.child('templateDeclaration')) throw otherType('a template with variables');
  if (item.child('assessmentStimulusRef') ?? body.find(/^include$/)[0])
    throw new LeftOut('Its passage is in another file.');
  const isUnseen = ({ name, attributes }: XmlElement): boolean =>
    FEEDBACK.test(name) || (name === 'rubricBlock' && !attributes.view?.includes('candidate'));
  const html = (element: XmlElement): SourceText[] => {
    const shown = replaced(element, (inner) => (isUnseen(inner) ? '' : undefined));
    return [
      { text: markupOf(shown, true).replace(/<\/?rubricBlock[^<>]*>/g, ''), markup: 'html', file },
    ];
  };
  const unplaced = new Set(
    [...body.find(FEEDBACK), ...item.children('modalFeedback')].slice(0, 10 * MOST_PARTS),
  );
  const feedbackOn = (option: XmlElement): SourceText[] => {
    const inside = option.find(FEEDBACK);
    const own = [...unplaced].filter((one) => inside.includes(one) || idOf(one) === idOf(option));
    return own.filter((one) => unplaced.delete(one)).flatMap((one) => html(one));
  };
  const declarations = new Map(item.children('responseDeclaration').map((one) => [idOf(one), one]));
  const elements = body.find(INTERACTION).filter(({ name }) => name !== 'endAttemptInteraction');
  if (elements.length >= MOST_PARTS) throw new LeftOut('It has too many gaps.');
  const found = kindIn(
    elements.map((element) => {
      const declaration = declarations.get(element.attributes.responseIdentifier ?? '');
      return {
        element,
        item,
        declaration,
        credits: creditsIn(declaration),
        html,
        feedbackOn,
      };
    }),
  );

  let gaps = 0;
  // An interaction leaves its prompt in the stem, or the mark of a gap.
  const stem = replaced(body, (inner) => {
    if (inner.name === 'gap' || GAPS.has(inner.name))
      return found.kind === 'blanks' ? `[[${++gaps}]]` : '_____';
    return isUnseen(inner) ||
      /^(simpleChoice|simpleMatchSet|gapText|endAttemptInteraction)$/.test(inner.name)
      ? ''
      : undefined;
  });
  const text = html(stem)[0]!.text.replace(/<(\/?)\w+Interaction\b[^<>]*>/g, '<$1div>');
  const ifWrong = [...unplaced].filter(
    (one) =>
      /incorrect|wrong|partial/i.test(idOf(one) + (one.attributes.outcomeIdentifier ?? '')) ||
      one.attributes.showHide === 'hide',
  );
  return {
    points: pointsOf(item),
    keepOrder: elements.some(({ attributes }) => attributes.shuffle === 'false'),
    ...found,
    // A box that stands alone below the question needs no mark.
    stem: [
      {
        text: text.replace(/(?<=[>?.:]\s{0,40})_____(?=(?:\s|<\/\w+>)*$)/, ''),
        markup: 'html',
        file,
      },
    ],
    explanation: [...unplaced].filter((one) => !ifWrong.includes(one)).flatMap((one) => html(one)),
    notes: [...(found.notes ?? []), ...(ifWrong.length > 0 ? [WRONG_FEEDBACK_LOST] : [])],
  };
}
