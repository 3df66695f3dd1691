import { posix } from 'node:path';
import type { XmlElement } from '../../../archives/xml.js';
import type { ParsedQuestion, Intake } from '../intake.js';
import { pathIn, type SourceText } from '../text/read-text.js';
import { metadata, otherTypeOf, passageOf, readItem } from './read-item.js';

export interface QtiDocument {
  /** Its name in the package; empty for bare XML. */
  path: string;
  root: XmlElement;
}

const ENTRY = /^(item|itemref|bankentry_item|sourcebank_ref)$/;
/** Where Canvas files the questions of a quiz that belong to no bank. */
const DEFAULT_BANK = 'Unfiled Questions';

/** Canvas writes addresses from `web_resources`; others from the package's root or the quiz's folder. */
function fileFinder(path: string, files: Map<string, Uint8Array>): SourceText['file'] {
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

const contentOf = ({ stem, options, explanation }: ParsedQuestion): string =>
  JSON.stringify([stem, options, explanation]);

export function readQti(
  documents: QtiDocument[],
  files: Map<string, Uint8Array>,
  intake: Intake,
): void {
  const owners = documents.flatMap(({ path, root }) =>
    [root, ...root.find(/^(assessment|objectbank)$/)].map((owner) => ({ path, owner })),
  );
  const items = new Map(
    documents
      .flatMap(({ root }) => root.find(/^item$/))
      .map((item) => [item.attributes.ident, item]),
  );
  const known = new Set([...items.keys(), ...owners.map(({ owner }) => owner.attributes.ident)]);
  // A Canvas course holds a quiz's question a second time in a bank, under the id that it cites.
  const originals = new Map<string, ParsedQuestion>();

  function readEntry(entry: XmlElement, path: string, concept: string): void {
    const { title = '', ident = '', linkrefid, item_ref } = entry.attributes;
    const at = { name: title.trim() || ident, place: `${path && `${path}, `}line ${entry.line}` };
    if (entry.name !== 'item') {
      if (known.has(linkrefid ?? item_ref ?? entry.text.trim())) return;
      const reason = 'The bank is not in the file. In Canvas, export the course to include it.';
      return intake.refuse({ ...at, name: 'Questions drawn from a bank' }, reason);
    }
    const type = otherTypeOf(entry);
    if (type) return intake.refuseType(at, type);
    const file = fileFinder(path, files);
    const found = readItem(entry, at, concept, file);
    const stimulus = metadata(entry, 'parent_stimulus_item_ident');
    if (stimulus) {
      if (!items.has(stimulus)) return intake.refuse(at, 'Its stimulus is not in the file.');
      found.stem.unshift(...passageOf(items.get(stimulus)!, file));
    }
    const key = (metadata(entry, 'assessment_question_identifierref') || ident) + contentOf(found);
    const original = originals.get(key);
    if (original) return intake.refuse(at, `It is a copy of the question at ${original.place}.`);
    originals.set(key, found);
    intake.add(found);
  }

  // Banks come first, as their titles are the only concepts that Canvas has.
  const isBank = ({ owner }: (typeof owners)[number]): number =>
    Number(owner.name === 'objectbank');
  for (const { path, owner } of owners.toSorted((one, other) => isBank(other) - isBank(one))) {
    const bankTitle = metadata(owner, 'bank_title');
    const entries = owner
      .find(new RegExp(`${ENTRY.source}|^(assessment|objectbank)$`))
      .filter(({ name }) => ENTRY.test(name));
    for (const entry of entries)
      readEntry(entry, path, bankTitle === DEFAULT_BANK ? '' : bankTitle);
  }
  const [only, another] = owners.filter(({ owner }) => owner.name === 'assessment');
  if (only?.owner.attributes.title && !another) intake.bank.title = only.owner.attributes.title;
}
