import type { XmlElement } from '../../../archives/xml.js';
import { isTrueFalse, TRUE_FALSE } from '../../../domain/bank.js';
import { escapeHtml } from '../../../domain/plain-text.js';
import { MAX_OPTIONS } from '../../../domain/sizes.js';
import type { Located, ParsedOption, ParsedQuestion } from '../intake.js';
import type { SourceText } from '../text/read-text.js';
import { escapeAttribute } from '../text/to-html.js';
import { outcomeOf } from './scoring.js';

/** QTI has no place for an item's concept, and other programs pass over a field they do not know. */
export const CONCEPT_FIELD = 'itemwise_concept';

const CHOICE_TYPE = /^(multiple.?choice|true.?false|either.or)/i;
const RESPONSE = /^response_(lid|str|num|xy|grp|extension)$/;
const MATERIAL = /^mat(text|emtext|break|image|audio|video|applet|application|ref|erial_ref)$/;
const TEXT_OR_RESPONSE = new RegExp(`${MATERIAL.source}|^render_|^altmaterial$`);

type Files = SourceText['file'];

/** A field of an item's, a quiz's or a bank's own metadata. */
export function metadata(owner: XmlElement, label: string): string {
  const fields = (owner.child('itemmetadata') ?? owner.child('qtimetadata'))?.find(
    /^qtimetadatafield$/,
  );
  const field = fields?.find((one) => one.child('fieldlabel')?.text.trim() === label);
  return field?.child('fieldentry')?.text.trim() ?? '';
}

/** Some programs put HTML in a text as elements, not escaped. */
function markupOf({ name, attributes, content }: XmlElement, outermost = false): string {
  const inner = content.map((node) =>
    typeof node === 'string' ? escapeHtml(node) : markupOf(node),
  );
  if (outermost) return inner.join('');
  const pairs = Object.entries(attributes).map(
    ([key, value = '']) => ` ${key}="${escapeAttribute(value)}"`,
  );
  return `<${name}${pairs.join('')}>${name === 'br' ? '' : `${inner.join('')}</${name}>`}`;
}

function materialText(material: XmlElement, file: Files): SourceText {
  const { name, attributes, text } = material;
  const html = (source: string): SourceText => ({ text: source, markup: 'html', file });
  if (name === 'matbreak') return html('');
  if (name === 'matimage') {
    const address = text.trim() ? `data:;base64,${text}` : (attributes.uri ?? '');
    return html(`<img src="${escapeAttribute(address)}">`);
  }
  if (!name.endsWith('text') || attributes.uri) return html('<embed>');
  if (material.children().length > 0) return html(markupOf(material, true));
  if (attributes.texttype === undefined) return { text, markup: 'moodle', file };
  return /html/i.test(attributes.texttype) ? html(text) : { text, markup: 'plain' };
}

const textIn = (element: XmlElement, file: Files): SourceText[] =>
  element
    .find(TEXT_OR_RESPONSE)
    .filter(({ name }) => MATERIAL.test(name))
    .map((material) => materialText(material, file));

/** The item's type, unless it is one choice among options. */
export function otherTypeOf(item: XmlElement): string | null {
  const declared = (metadata(item, 'question_type') || metadata(item, 'cc_profile'))
    .replace(/^cc\.|\.v\dp\d$|_question$/g, '')
    .replaceAll('_', ' ');
  if (declared && !CHOICE_TYPE.test(declared))
    return declared.replace(/^fib$/, 'fill in the blank');
  const [response, another] = item.child('presentation')?.find(RESPONSE) ?? [];
  if (!response) return 'text only';
  if (another) return 'one with several parts';
  if (response.find(/^render_choice$/).length === 0) return 'one with no options to choose from';
  const cardinality = response.attributes.rcardinality?.toLowerCase() ?? 'single';
  return cardinality === 'single'
    ? null
    : cardinality === 'ordered'
      ? 'ordering'
      : 'multiple answers';
}

/** Other programs spell the two options as they please, and in either order. */
function asTrueFalse(options: ParsedOption[]): ParsedOption[] {
  const word = ({ text }: ParsedOption): string =>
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

export function readItem(
  item: XmlElement,
  at: Located,
  concept: string,
  file: Files,
): ParsedQuestion {
  const presentation = item.child('presentation')!;
  const labels = presentation.find(/^response_label$/).slice(0, MAX_OPTIONS + 1);
  const rules = item.find(/^respcondition$/);
  const outcomes = labels.map(({ attributes }) => outcomeOf(rules, attributes.ident ?? ''));
  const best = Math.max(...outcomes.map(({ score }) => score));
  const feedback = new Map(item.children('itemfeedback').map((one) => [one.attributes.ident, one]));
  const shown = (ids: (string | undefined)[]): SourceText[] =>
    [...new Set(ids)].flatMap((id) => (feedback.has(id) ? textIn(feedback.get(id)!, file) : []));
  const alwaysShown = (id: string): boolean => outcomes.every((one) => one.feedback.has(id));
  // Canvas goes by these ids, and New Quizzes writes no rules to show them.
  const ownIds = labels.map(({ attributes }, place) => [
    `${attributes.ident}_fb`,
    ...[...outcomes[place]!.feedback].filter((id) => !alwaysShown(id)),
    outcomes[place]!.score > 0 ? 'correct_fb' : 'general_incorrect_fb',
  ]);
  const claimed = new Set<string | undefined>(ownIds.flat());
  const options = labels.map((label, place) => ({
    text: textIn(label, file),
    credit: outcomes[place]!.score / (best > 0 ? best : 1),
    feedback: shown(ownIds[place]!),
  }));
  const trueFalse = /true.?false/i.test(
    metadata(item, 'question_type') + metadata(item, 'cc_profile'),
  );
  return {
    ...at,
    stem: textIn(presentation, file).concat(
      presentation
        .find(/^render_choice$/)
        .flatMap((choice) =>
          choice.children('material').flatMap((material) => textIn(material, file)),
        ),
    ),
    options: trueFalse ? asTrueFalse(options) : options,
    explanation: shown([...feedback.keys()].filter((id) => !claimed.has(id))),
    concept: metadata(item, CONCEPT_FIELD) || concept,
  };
}

/** All that an item shows above its options, as a passage that other items hang from does. */
export const passageOf = (item: XmlElement, file: Files): SourceText[] =>
  item.children('presentation').flatMap((presentation) => textIn(presentation, file));
