import { posix } from 'node:path';
import type { XmlElement } from '../../../archives/xml.js';
import type { BankSection } from '../../../domain/bank.js';
import { groupBy } from '../../../domain/grouping.js';
import type { Intake, Located, ParsedQuestion } from '../intake.js';
import { LeftOut } from '../left-out.js';
import { inOwnFields } from '../tags.js';
import { pathIn, type SourceText } from '../text/read-text.js';
import { metadata, OWN_FIELDS, textIn } from './elements.js';
import { readItem } from './read-item.js';

export interface QtiDocument {
  /** Its name in the package; empty for bare XML. */
  path: string;
  root: XmlElement;
}

export interface QtiPackage {
  documents: QtiDocument[];
  files: Map<string, Uint8Array>;
  /** The ids of the quizzes whose options are not shuffled. */
  unshuffled: Set<string | undefined>;
}

const OWNER = /^(assessment|objectbank)$/;
const WITHIN_OWNER = /^(item|itemref|bankentry_item|sourcebank_ref|section|assessment|objectbank)$/;
/** Where Canvas files the questions of a quiz that belong to no bank. */
const DEFAULT_BANK = 'Unfiled Questions';

/** Canvas writes addresses from `web_resources`; others from the package's root or the quiz's folder. */
export function fileFinder(path: string, files: Map<string, Uint8Array>): SourceText['file'] {
  const folder = posix.dirname(path);
  const bases = [folder, posix.dirname(folder), '.'].flatMap((base) => [
    base,
    `${base}/web_resources`,
  ]);
  return (address) => {
    const relative = pathIn(address).replace(/^\$IMS[-_]CC[-_]FILEBASE\$\/?/, '');
    const spellings = [relative, relative.replaceAll('+', ' ')];
    return bases
      .flatMap((base) => spellings.map((spelling) => files.get(posix.join(base, spelling))))
      .find(Boolean);
  };
}

/** What a quiz or a bank says of the questions in it. */
type Setting = Partial<Pick<ParsedQuestion, 'concept' | 'section' | 'points' | 'keepOrder'>>;

/** An item, or a reference to an item or a bank. */
interface Entry {
  element: XmlElement;
  path: string;
  owner: XmlElement;
  setting: Setting;
}

/** A section that selects some of its items is a pool, as Canvas's question groups are. */
function poolOf(section: XmlElement, intake: Intake): Setting {
  const selection = section.child('selection_ordering');
  const [draw, points] = [/^selection_number$/, /^points_per_item$/].map((name) =>
    Number(selection?.find(name)[0]?.text),
  );
  return draw
    ? { section: intake.section(section.attributes.title ?? '', draw), ...(points && { points }) }
    : {};
}

function entriesIn(parent: XmlElement, around: Omit<Entry, 'element'>, intake: Intake): Entry[] {
  return parent.find(WITHIN_OWNER).flatMap((element) => {
    if (OWNER.test(element.name)) return [];
    if (element.name !== 'section') return { ...around, element };
    return entriesIn(
      element,
      { ...around, setting: { ...around.setting, ...poolOf(element, intake) } },
      intake,
    );
  });
}

function entriesOf({ documents, unshuffled }: QtiPackage, intake: Intake): Entry[] {
  const owners = documents.flatMap(({ path, root }) =>
    [root, ...root.find(OWNER)].map((owner) => ({ path, owner })),
  );
  // Banks come first, as their titles are the only concepts that Canvas has.
  const isBank = ({ owner }: (typeof owners)[number]): number =>
    Number(owner.name === 'objectbank');
  const [only, another] = owners.filter(({ owner }) => owner.name === 'assessment');
  if (only?.owner.attributes.title && !another) intake.bank.title = only.owner.attributes.title;
  return owners
    .toSorted((one, other) => isBank(other) - isBank(one))
    .flatMap(({ path, owner }) => {
      const title = metadata(owner, 'bank_title');
      const setting = {
        ...(title && title !== DEFAULT_BANK && { concept: title }),
        ...(unshuffled.has(owner.attributes.ident) && { keepOrder: true }),
      };
      return entriesIn(owner, { path, owner, setting }, intake);
    });
}

/** A question that several quizzes have stays in the first pool that draws it. */
function placeIn(question: ParsedQuestion, { section, points, keepOrder }: Setting): void {
  if (keepOrder) question.keepOrder = true;
  if (!section) return;
  if (question.section)
    (question.notes ??= []).push(
      `It is also drawn by “${section.title}”. Here it is only in “${question.section.title}”.`,
    );
  else Object.assign(question, { section }, points && { points });
}

const contentOf = (question: ParsedQuestion): string =>
  JSON.stringify({ ...question, points: 0, keepOrder: false, notes: [] });

export function readQti(contents: QtiPackage, intake: Intake): void {
  const entries = entriesOf(contents, intake);
  const items = entries.filter(({ element }) => element.name === 'item');
  const byId = groupBy(items, ({ element }) => element.attributes.ident);
  const byOwner = groupBy(items, ({ owner }) => owner.attributes.ident);
  const stimulusOf = ({ element }: Entry): string =>
    metadata(element, 'parent_stimulus_item_ident');
  const passages = new Set<string | undefined>(items.map(stimulusOf).filter(Boolean));
  // A Canvas course holds a quiz's question a second time in a bank, under the id that it cites.
  const originals = new Map<string, { question: ParsedQuestion; place: string }>();
  const questions = new Map<XmlElement, ParsedQuestion>();
  const ownSections = new Map<string, BankSection>();
  const drawn = new Set<Entry[]>();

  function readEntry(entry: Entry, place: string): ParsedQuestion {
    const { element, path, setting } = entry;
    const file = fileFinder(path, contents.files);
    const question = readItem(element, file);
    if (stimulusOf(entry)) {
      const passage = byId.get(stimulusOf(entry))?.[0].element.child('presentation');
      if (!passage) throw new LeftOut('Its stimulus is not in the file.');
      question.stimulus = textIn(passage, file);
    }
    const key =
      (metadata(element, 'assessment_question_identifierref') || (element.attributes.ident ?? '')) +
      contentOf(question);
    const original = originals.get(key);
    placeIn(original?.question ?? question, setting);
    if (original) throw new LeftOut(`It is a copy of the question at ${original.place}.`);
    originals.set(key, { question, place });
    questions.set(element, question);
    const title = metadata(element, OWN_FIELDS.section);
    if (title && !ownSections.has(title)) ownSections.set(title, intake.section(title, NaN));
    question.section ??= ownSections.get(title) ?? null;
    question.concept = metadata(element, OWN_FIELDS.concept) || setting.concept;
    question.tags = inOwnFields((name) => metadata(element, name));
    return question;
  }

  function readReference({ element, setting }: Entry): void {
    const { linkrefid, item_ref } = element.attributes;
    const id = linkrefid ?? item_ref ?? element.text.trim();
    const cited = byId.get(id) ?? byOwner.get(id);
    if (!cited)
      throw new LeftOut('The bank is not in the file. In Canvas, export the course to include it.');
    // However many groups draw on a bank, its questions are gone through once.
    const again = drawn.has(cited);
    const first = questions.get(cited[0].element);
    drawn.add(cited);
    if (again && first?.section) return placeIn(first, setting);
    if (!again)
      for (const one of cited)
        if (questions.has(one.element)) placeIn(questions.get(one.element)!, setting);
  }

  // A later quiz may put an earlier question in a pool, so all are read before any is handed over.
  const read = entries.flatMap((entry): [Located, ParsedQuestion | LeftOut][] => {
    const { name, attributes, line } = entry.element;
    const place = `${entry.path && `${entry.path}, `}line ${line}`;
    const at = {
      name:
        name === 'item'
          ? attributes.title?.trim() || (attributes.ident ?? '')
          : 'Questions drawn from a bank',
      place,
    };
    try {
      if (name !== 'item') readReference(entry);
      return name !== 'item' || passages.has(attributes.ident)
        ? []
        : [[at, readEntry(entry, place)]];
    } catch (error) {
      if (!(error instanceof LeftOut)) throw error;
      return [[at, error]];
    }
  });
  for (const [at, result] of read) {
    if (result instanceof LeftOut) intake.refuse(at, result.message);
    else intake.add(at, () => result);
  }
}
