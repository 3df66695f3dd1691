// Makes each kind's body and key from what a reader found.
import { describeImages, imagesIn } from '../../domain/images.js';
import { GAP_MARK, type Gap, type GapKey } from '../../domain/kinds/blanks.js';
import type { KindName } from '../../domain/kinds/index.js';
import { idsOf, type Part } from '../../domain/kinds/kind.js';
import { shortText } from '../../domain/kinds/text.js';
import { newPartId, type Question } from '../../domain/question.js';
import { MAX_OPTIONS } from '../../domain/sizes.js';
import { optionLetter } from '../../domain/wording.js';
import { isRight, type Form, type GapForm, type Option } from './forms.js';
import { LeftOut, MOST_ANSWERS, tooManyAnswers } from './left-out.js';
import type { SourceText } from './text/read-text.js';
import { toPlain } from './text/to-plain.js';
import { oneLine } from './writer.js';

export interface Building {
  stem: string;
  /** Markdown for a text that the question cannot do without. `where` begins a sentence. */
  needed: (parts: SourceText[], where: string) => string;
  feedback: (parts: SourceText[]) => string;
  /** For an answer that students type. */
  typed: (text: string) => string;
  note: (change: string) => void;
  /** Whether a single choice may have one option twice. */
  repeatsStay: boolean;
}

export type Built<K extends KindName> = Pick<Question<K>, 'body' | 'key'> & {
  stem?: string;
  rationales?: Record<string, string>;
};

type Parsed<K extends KindName> = Form<SourceText[], K>;
type Choice = Part & { credit: number; rationale: string; letter: string; source: string };

const partsOf = (choices: Part[]): Part[] => choices.map(({ id, text }) => ({ id, text }));
const rationalesOf = (choices: Choice[]): Record<string, string> =>
  Object.fromEntries(choices.flatMap(({ id, rationale }) => (rationale ? [[id, rationale]] : [])));

function checkCount({ length }: unknown[]): void {
  if (length > MAX_OPTIONS) throw new LeftOut(`It has more than ${MAX_OPTIONS} options.`);
}

function choicesOf(options: Option<SourceText[]>[], building: Building): Choice[] {
  checkCount(options);
  const { needed, feedback, note } = building;
  const choices: Choice[] = [];
  for (const [place, option] of options.entries()) {
    const [letter, { credit }] = [optionLetter(place), option];
    const text = needed(option.text, `Option ${letter}`);
    const source = option.text.map((part) => part.text.trim()).join();
    const twin = building.repeatsStay ? undefined : choices.find((one) => one.text === text);
    if (text === '') {
      if (credit > 0) throw new LeftOut(`Option ${letter}, the right one, is blank.`);
      note(`Option ${letter} was blank.`);
    } else if (twin) {
      // Colour or size may have been all that told a right option from a wrong one.
      if (Math.max(0, twin.credit) !== Math.max(0, credit) && twin.source !== source)
        throw new LeftOut(
          `Options ${twin.letter} and ${letter} read the same, but are marked differently.`,
        );
      if (credit > twin.credit)
        Object.assign(twin, { credit, rationale: feedback(option.feedback) });
      note(`Option ${letter} was the same as option ${twin.letter}, and they are now one.`);
    } else
      choices.push({
        id: newPartId(),
        text,
        source,
        credit,
        letter,
        rationale: feedback(option.feedback),
      });
  }
  if (choices.length < 2) throw new LeftOut('It has fewer than 2 options.');
  return choices;
}

const NO_KEY = 'No option is marked as right.';

function single({ options }: Parsed<'single'>, building: Building): Built<'single'> {
  if (!options.some(isRight)) throw new LeftOut(NO_KEY);
  if (options.some(({ credit }) => credit < 0))
    building.note('Wrong options lost marks. Here they earn nothing.');
  const choices = choicesOf(options, building);
  const partly = choices.filter(({ credit }) => credit > 0 && credit < 1);
  const partial = Object.fromEntries(partly.map(({ id, credit }) => [id, credit]));
  return {
    body: { options: partsOf(choices) },
    key: { accepted: idsOf(choices.filter(isRight)), ...(partly.length > 0 && { partial }) },
    rationales: rationalesOf(choices),
  };
}

const earning = <Answer extends { credit: number }>(answers: Answer[]): Answer[] =>
  answers.flatMap((one) => (one.credit > 0 ? { ...one, credit: Math.min(1, one.credit) } : []));

const numeric = ({ unit, answers }: Parsed<'numeric'>): Built<'numeric'> => ({
  body: { unit },
  key: { answers: earning(answers) },
});

function text(form: Parsed<'text'>, { typed, note }: Building): Built<'text'> {
  if (form.answers.length > MOST_ANSWERS) throw tooManyAnswers();
  const answers = form.answers
    .map((answer) => ({ ...answer, text: typed(answer.text).trim() }))
    .filter((answer) => answer.text !== '');
  const key = { answers: earning(answers), exact: form.exact };
  // A file can name a wrong answer that only an accent, or a place before a wildcard, tells apart.
  const spared = answers.find(
    (one) =>
      !one.wildcard &&
      shortText.credit(key, one.text, { order: [] })! > Math.max(0, one.credit) + 1e-9,
  );
  if (spared)
    note(`“${spared.text.slice(0, 40)}” earns more here, as it also fits a better answer.`);
  return { body: {}, key };
}

function gapOf(gap: GapForm<SourceText[]>, building: Building): [Gap, GapKey] {
  const [id, { weight }] = [newPartId(), gap];
  if (gap.kind === 'text')
    return [
      { id, kind: gap.kind, options: [] },
      { kind: gap.kind, weight, key: text(gap, building).key },
    ];
  if (gap.kind === 'numeric')
    return [
      { id, kind: gap.kind, options: [] },
      { kind: gap.kind, weight, key: numeric(gap).key },
    ];
  const needed: Building['needed'] = (parts, where) => {
    // Our own formats give these as they are shown.
    if (parts[0]?.markup === 'itemwise') return parts[0].text.trim();
    const plain = toPlain(building.needed(parts, where));
    if (plain.lost === 'structure') throw new LeftOut('A drop-down holds more than plain text.');
    if (plain.lost === 'style' || /\\[([]/.test(plain.text))
      building.note('A drop-down shows no formatting, and a formula as its TeX.');
    return oneLine(plain.text);
  };
  const { body, key } = single(gap, { ...building, needed, repeatsStay: false });
  return [
    { id, kind: gap.kind, options: body.options },
    { kind: gap.kind, weight, key },
  ];
}

/** The gaps are numbered as they stand. One that stands twice becomes two, which share its weight. */
function blanks(form: Parsed<'blanks'>, building: Building): Built<'blanks'> {
  const marked = Array.from(building.stem.matchAll(GAP_MARK), ([, number]) => Number(number) - 1);
  if (marked.length === 0) throw new LeftOut('Its text has no gap.');
  if (form.gaps.length > 99 || marked.length > 99) throw new LeftOut('It has too many gaps.');
  if (form.gaps.some((_, at) => !marked.includes(at)))
    building.note('An answer that belongs to no gap in its text was left out.');
  const gaps = marked.map((at) => {
    const gap = form.gaps[at];
    if (!gap) throw new LeftOut(`Gap ${at + 1} has no answer.`);
    const weight = gap.weight / marked.filter((other) => other === at).length;
    return gapOf({ ...gap, weight }, building);
  });
  let number = 0;
  return {
    stem: building.stem.replace(GAP_MARK, () => `[[${++number}]]`),
    body: { gaps: gaps.map(([gap]) => gap) },
    key: { gaps: Object.fromEntries(gaps.map(([{ id }, key]) => [id, key])) },
  };
}

/** Options that read the same are one, as they are in both LMSs. */
function matching(form: Parsed<'matching'>, { needed, note }: Building): Built<'matching'> {
  checkCount(form.prompts);
  const ids = new Map<string, string>();
  const idAt = form.options.map((parts) => {
    const option = needed(parts, 'An option');
    if (option !== '' && !ids.has(option)) ids.set(option, newPartId());
    return ids.get(option);
  });
  const prompts = form.prompts.flatMap(({ text: parts, matches }) => {
    const prompt = needed(parts, 'A prompt');
    const accepted = [...new Set(matches.flatMap((at) => idAt[at] ?? []))];
    if (prompt !== '') return { id: newPartId(), text: prompt, accepted };
    if (accepted.length > 0) note('A prompt was blank.');
    return [];
  });
  return {
    body: {
      prompts: partsOf(prompts),
      options: [...ids].map(([option, id]) => ({ id, text: option })),
    },
    key: { pairs: Object.fromEntries(prompts.map(({ id, accepted }) => [id, accepted])) },
  };
}

const BUILDERS: { [K in KindName]: (form: Parsed<K>, building: Building) => Built<K> } = {
  single,
  multiple({ options, partCredit }, building) {
    if (!options.some(({ credit }) => credit > 0)) throw new LeftOut(NO_KEY);
    const choices = choicesOf(options, { ...building, repeatsStay: false });
    return {
      body: { options: partsOf(choices) },
      key: { right: idsOf(choices.filter(({ credit }) => credit > 0)), partCredit },
      rationales: rationalesOf(choices),
    };
  },
  numeric,
  text,
  calculated({ unit, options, variables, constraints, formula, tolerance }) {
    const parts = options.map(() => ({ id: newPartId(), text: '' }));
    const optionFormulas = Object.fromEntries(parts.map(({ id }, at) => [id, options[at]!]));
    return {
      body: { unit, options: parts },
      key: { variables, constraints, formula, tolerance, optionFormulas },
    };
  },
  blanks,
  matching,
  essay(form, { feedback, note }) {
    const guide = feedback(form.guide);
    if (imagesIn(guide).length > 0) note('The images in its guide for markers are only named.');
    return { body: {}, key: { guide: describeImages(guide) } };
  },
};

export const build = <K extends KindName>(form: Parsed<K>, building: Building): Built<K> =>
  BUILDERS[form.kind](form, building);

/** A note for a select-all question whose options' weights are not those that Itemwise uses. */
export function notesOnWeights(options: { credit: number }[]): string[] {
  const right = options.filter(({ credit }) => credit > 0).length;
  const standardCredit = (credit: number): number =>
    credit > 0 ? 1 / right : -1 / (options.length - right);
  return options.every(({ credit }) => Math.abs(credit - standardCredit(credit)) < 0.001)
    ? []
    : ['Its part credit is now the share of right options ticked, less the share of wrong ones.'];
}
