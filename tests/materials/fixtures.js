// Course files made in the test, each as small as its format allows.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { extractFiles } from '#itemwise/materials/extract';

const bytesOf = (content) => (typeof content === 'string' ? strToU8(content) : content);

export const extract = (files) =>
  extractFiles(Object.entries(files).map(([path, content]) => ({ path, bytes: bytesOf(content) })));

/** The passages of the first file, which must be readable. */
export async function passagesOf(files) {
  const { documents, skipped } = await extract(files);
  const document = documents.find(({ path }) => path === Object.keys(files)[0]);
  assert.ok(document, JSON.stringify(skipped));
  return document.passages;
}

export const textOf = async (files) =>
  (await passagesOf(files)).map(({ text }) => text).join('\n\n');

/** A file of `files/`, ready for `extract`. */
export const saved = (name) => ({
  [name]: readFileSync(new URL(`files/${name}`, import.meta.url)),
});

/** The first file's whole text, and its notices as one. */
export async function reading(files) {
  const { documents, skipped } = await extract(files);
  assert.ok(documents[0], JSON.stringify(skipped));
  const { passages, notices } = documents[0];
  return { text: passages.map(({ text }) => text).join('\n\n'), notices: notices.join(' ') };
}

export const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, bytesOf(data)])));

const FONTS = ['Helvetica', 'Helvetica-Bold', 'Helvetica-Oblique', 'Courier'];

/** Each page is a list of `[x, y, text, { font, size }]`, with y measured from the top, or of drawing commands. */
export function pdf(pages, trailer = '') {
  const fonts = FONTS.map((name) => `/${name}<</Type/Font/Subtype/Type1/BaseFont/${name}>>`);
  // As a Mac saves it: "#" is the glyph "ti" and is named "3", and ">" is the glyph "tt".
  const widths = Array.from({ length: 91 }, (_, place) => ({ 3: 557, 30: 634 })[place] ?? 507);
  fonts.push(`/Calibri<</Type/Font/Subtype/TrueType/BaseFont/Calibri/FirstChar 32/LastChar 122
    /Widths[${widths.join(' ')}]/Encoding<</Differences[35/three]>>/FontDescriptor<</FontName/Calibri/Flags 32>>>>`);
  const objects = pages.map((lines, page) => {
    const drawn = lines
      .map((line) => {
        if (typeof line === 'string') return line;
        const [x, y, text, { font = 'Helvetica', size = 10 } = {}] = line;
        return `BT /${font} ${size} Tf ${x} ${792 - y} Td (${text}) Tj ET`;
      })
      .join('\n');
    return `${3 + 2 * page} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]
      /Contents ${4 + 2 * page} 0 R/Resources<</Font<<${fonts.join('')}>>>>>>endobj
${4 + 2 * page} 0 obj<</Length ${drawn.length}>>stream\n${drawn}\nendstream endobj`;
  });
  const kids = pages.map((_, page) => `${3 + 2 * page} 0 R`).join(' ');
  return `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[${kids}]/Count ${pages.length}>>endobj
${objects.join('\n')}\ntrailer<</Root 1 0 R${trailer}>>`;
}

const OOXML = 'http://schemas.openxmlformats.org';
const NAMESPACES = Object.entries({
  w: 'wordprocessingml/2006/main',
  p: 'presentationml/2006/main',
  a: 'drawingml/2006/main',
  r: 'officeDocument/2006/relationships',
  m: 'officeDocument/2006/math',
  mc: 'markup-compatibility/2006',
})
  .map(([prefix, path]) => `xmlns:${prefix}="${OOXML}/${path}"`)
  .join(' ');

export const docx = (body, extraParts = {}) =>
  zip({
    'word/document.xml': `<w:document ${NAMESPACES}><w:body>${body}</w:body></w:document>`,
    ...extraParts,
  });

export const shape = (type, content) =>
  `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${type}"/></p:nvPr></p:nvSpPr><p:txBody><a:p>${
    content.startsWith('<') ? content : `<a:r><a:t>${content}</a:t></a:r>`
  }</a:p></p:txBody></p:sp>`;

/** As in a reordered deck, part names run against the slides' order, and notes count from 1. */
export function pptx(slides) {
  const relationships = (links) =>
    `<Relationships>${links
      .map(([id, type, to]) => `<Relationship Id="${id}" Type="x/${type}" Target="${to}"/>`)
      .join('')}</Relationships>`;
  const tree = (root, shapes, attributes = '') =>
    `<${root} ${NAMESPACES} ${attributes}><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></${root}>`;
  const name = (position) => `slide${slides.length - position}.xml`;
  const ids = slides.map((_, position) => `<p:sldId r:id="s${position}"/>`).join('');
  const parts = {
    'ppt/presentation.xml': `<p:presentation ${NAMESPACES}><p:sldIdLst>${ids}</p:sldIdLst></p:presentation>`,
    'ppt/_rels/presentation.xml.rels': relationships(
      slides.map((_, position) => [`s${position}`, 'slide', `slides/${name(position)}`]),
    ),
  };
  let noted = 0;
  for (const [position, { shapes, notes, hidden }] of slides.entries()) {
    parts[`ppt/slides/${name(position)}`] = tree('p:sld', shapes, hidden ? 'show="0"' : '');
    if (!notes) continue;
    const notesPart = `notesSlides/notesSlide${++noted}.xml`;
    parts[`ppt/${notesPart}`] = tree('p:notes', shape('body', notes));
    parts[`ppt/slides/_rels/${name(position)}.rels`] = relationships([
      ['n', 'notesSlide', `../${notesPart}`],
    ]);
  }
  return zip(parts);
}

export function openDocument(kind, body, extraParts = {}) {
  const namespaces = ['office', 'text', 'drawing', 'presentation']
    .map((name) => {
      const prefix = name === 'drawing' ? 'draw' : name;
      return `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`;
    })
    .join(' ');
  return zip({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    'content.xml': `<office:document-content ${namespaces}><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
    ...extraParts,
  });
}
