// QTI 2 and 3 keep each item in a file of its own. A test lists them, in sections that may draw.
import { posix } from 'node:path';
import type { XmlElement } from '../../../archives/xml.js';
import type { BankSection } from '../../../domain/bank.js';
import type { Intake } from '../intake.js';
import { fileFinder, type QtiDocument } from '../qti/read.js';
import { pathIn } from '../text/read-text.js';
import { asQti2 } from './elements.js';
import { readItem2 } from './read-item.js';

export const isQti2 = (root: string): boolean =>
  /^(assessment(Item|Test)|qti-assessment-(item|test))$/.test(root);

type Listed = [path: string, section: BankSection | null];

function itemsListed(
  parent: XmlElement,
  folder: string,
  section: BankSection | null,
  intake: Intake,
): Listed[] {
  return parent.find(/^assessment(Section|ItemRef)$/).flatMap((element): Listed[] => {
    const { href = '', title = '' } = element.attributes;
    if (element.name === 'assessmentItemRef') return [[posix.join(folder, pathIn(href)), section]];
    const draw = Number(element.child('selection')?.attributes.select);
    return itemsListed(element, folder, draw ? intake.section(title, draw) : section, intake);
  });
}

export function readQti2(
  given: QtiDocument[],
  files: Map<string, Uint8Array>,
  intake: Intake,
): void {
  const documents = given.map(({ path, root }) => ({
    path,
    root: root.name.startsWith('qti-') ? asQti2(root) : root,
  }));
  const tests = documents.filter(({ root }) => root.name === 'assessmentTest');
  const items = new Map(
    documents.flatMap(({ path, root }) =>
      root.name === 'assessmentItem' ? [[path, root] as const] : [],
    ),
  );
  if (tests.length === 1) intake.bank.title = tests[0]!.root.attributes.title || intake.bank.title;
  const listed = new Map(
    tests.flatMap(({ path, root }) => itemsListed(root, posix.dirname(path), null, intake)),
  );
  for (const path of new Set([...listed.keys(), ...items.keys()])) {
    const item = items.get(path);
    const at = {
      name: item?.attributes.title?.trim() || (item?.attributes.identifier ?? path),
      place: path || 'line 1',
    };
    if (item)
      intake.add(at, () => ({
        ...readItem2(item, fileFinder(path, files)),
        section: listed.get(path) ?? null,
      }));
    else intake.refuse(at, 'The test lists it, but it is not in the file.');
  }
}
