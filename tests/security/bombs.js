// Small files that ask for far more memory or stack than any server has.
import { constants, deflateRawSync } from 'node:zlib';
import { docx, zip } from '../materials/fixtures.js';

const MEGABYTE = 2 ** 20;

/** An entry that unpacks to so many megabytes of a pattern, and may claim another size. */
export function swelling(megabytes, { pattern = 'a', claims } = {}) {
  const options = { finishFlush: constants.Z_FULL_FLUSH };
  const block = deflateRawSync(Buffer.alloc(MEGABYTE, pattern), options);
  const deflated = Buffer.concat([...Array(megabytes).fill(block), deflateRawSync('')]);
  return { deflated, size: claims ?? megabytes * MEGABYTE };
}

/** A zip in which an entry may be a `swelling`. It is stored, and then marked as deflated. */
export function zipWith(entries) {
  const stored = Object.entries(entries).map(([name, entry]) => [
    name,
    [Buffer.from(entry.deflated ?? entry), { level: 0 }],
  ]);
  const bytes = Buffer.from(zip(Object.fromEntries(stored)));
  let listed = bytes.readUInt32LE(bytes.length - 6);
  for (const [name, { deflated, size }] of Object.entries(entries)) {
    const local = bytes.readUInt32LE(listed + 42);
    for (const method of deflated ? [listed + 10, local + 8] : []) {
      bytes.writeUInt16LE(8, method);
      bytes.writeUInt32LE(size, method + 14);
    }
    listed += 46 + name.length;
  }
  return bytes;
}

export const nested = (tag, depth = 500_000) =>
  `<${tag}>`.repeat(depth) + `</${tag}>`.repeat(depth);

export const xlsxWith = (sheet) =>
  zipWith({
    'xl/workbook.xml':
      '<workbook xmlns:r="r"><sheets><sheet name="A" r:id="a"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels':
      '<Relationships><Relationship Id="a" Target="a.xml"/></Relationships>',
    'xl/a.xml': sheet,
  });

const epubWith = (chapter) =>
  zipWith({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml':
      '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
    'a.opf':
      '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>',
    'a.xhtml': chapter,
  });

const many = (count, extension, entry) =>
  zipWith(
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.${extension}`, entry])),
  );

const entities = Array.from(
  { length: 9 },
  (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`,
);
const honest = swelling(1000);
const lying = swelling(1000, { claims: 1000 });

const TOO_LARGE = /npacks to more than|Larger than the limit/;
const LIES = /too many bytes/;
const TOO_DEEP = /nested/;

/** By kind of reader: each file's name, its bytes, and the words that it is refused with. */
export const BOMBS = {
  course: [
    ['one.zip', zipWith({ 'a.txt': honest }), TOO_LARGE],
    ['many.zip', many(40, 'txt', swelling(99)), TOO_LARGE],
    ['nested.zip', zip({ 'a.zip': many(40, 'txt', swelling(99)) }), TOO_LARGE],
    ['layers.zip', zip({ 'a.zip': zip({ 'b.zip': many(4, 'txt', honest) }) }), /only 2 deep/],
    ['lying.zip', zipWith({ 'a.txt': lying }), LIES],
    ['large.docx', zipWith({ 'word/document.xml': honest }), TOO_LARGE],
    ['lying.docx', zipWith({ 'word/document.xml': lying }), LIES],
    ['deep.docx', docx(nested('w:p')), TOO_DEEP],
    ['deep.epub', epubWith(nested('div')), TOO_DEEP],
    ['large.epub', epubWith(honest), TOO_DEEP],
    ['deep.html', nested('div'), TOO_DEEP],
  ],
  bank: [
    ['one.zip', zipWith({ 'a.xml': honest }), TOO_LARGE],
    ['many.zip', many(40, 'xml', swelling(99)), TOO_LARGE],
    ['nested.zip', zip({ 'a.zip': many(40, 'xml', swelling(99)) }), /QTI|no questions/],
    ['lying.zip', zipWith({ 'a.xml': lying }), LIES],
    ['deep.xml', `<quiz>${nested('question')}</quiz>`, TOO_DEEP],
    [
      'deep.zip',
      zip({ 'a.xml': `<questestinterop>${nested('section')}</questestinterop>` }),
      TOO_DEEP,
    ],
    [
      'entities.xml',
      `<!DOCTYPE quiz [<!ENTITY e0 "a">${entities.join('')}]><quiz>&e9;</quiz>`,
      /entities/,
    ],
  ],
  table: [
    ['large.xlsx', xlsxWith(honest), TOO_LARGE],
    ['lying.xlsx', xlsxWith(lying), LIES],
    ['deep.xlsx', xlsxWith(nested('row')), TOO_DEEP],
  ],
};

/** The readers behind each upload route. */
export const UPLOADS = {
  '/materials/upload': ['course'],
  '/bank/import': ['bank', 'table'],
  '/results': ['table'],
};
