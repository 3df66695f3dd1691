// A package laid out as Canvas exports a quiz, since that is what its importer is surest of.
import { hash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { MAX_ENTRIES } from '../../../archives/zip.js';
import { MAX_BANK_BYTES } from '../../../domain/bank.js';
import { groupBy } from '../../../domain/grouping.js';
import { imagesOfQuestion } from '../../../domain/images.js';
import { oneLine, type Writer, type Written } from '../writer.js';
import { element, xmlDocument } from '../xml-writing.js';
import { codecs, fields } from './write-item.js';

/** Canvas overwrites what it has imported under the same id, so ids follow from content. */
const idOf = (content: unknown): string =>
  `i${hash('sha256', JSON.stringify(content)).slice(0, 32)}`;

function manifest(id: string, quizPath: string, imagePaths: string[]): string {
  const resource = (identifier: string, type: string, href: string): string =>
    element('resource', { identifier, type, href }, [element('file', { href })]);
  const xmlns = 'http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1';
  return element('manifest', { identifier: `${id}_manifest`, xmlns }, [
    element('metadata', {}, [
      element('schema', {}, 'IMS Content'),
      element('schemaversion', {}, '1.1.3'),
    ]),
    element('organizations', {}),
    element('resources', {}, [
      resource(id, 'imsqti_xmlv1p2', quizPath),
      ...imagePaths.map((path) => resource(idOf(path), 'webcontent', path)),
    ]),
  ]);
}

/** A pool is a question group. Its questions each get the points of the first. */
function sectionContent(questions: Written<string[]>[], quizId: string): string[] {
  const items = questions.map(({ item, piece }, place) => ({
    item,
    xml: element('item', { ident: idOf([quizId, place]), title: oneLine(item.id) }, piece),
  }));
  const groups = groupBy(items, (one) => (one.item.section?.draw ? one.item.section.title : one));
  return [...groups.values()].map((group) => {
    const [
      {
        item: { section, points },
        xml,
      },
    ] = group;
    if (!section?.draw) return xml;
    const selection = element('selection', {}, [
      element('selection_number', {}, String(section.draw)),
      element('selection_extension', {}, [element('points_per_item', {}, String(points))]),
    ]);
    return element('section', { ident: idOf([quizId, section.title]), title: section.title }, [
      element('selection_ordering', {}, [selection]),
      ...group.map((one) => one.xml),
    ]);
  });
}

export const qtiWriter: Writer<string[]> = {
  codecs,
  file(questions, { title, images }) {
    const id = idOf([title, questions.map(({ piece }) => idOf(piece))]);
    const quiz = xmlDocument(
      element('questestinterop', { xmlns: 'http://www.imsglobal.org/xsd/ims_qtiasiv1p2' }, [
        element('assessment', { ident: id, title: oneLine(title) || 'Itemwise' }, [
          fields({ cc_maxattempts: '1' }),
          element('section', { ident: 'root_section' }, sectionContent(questions, id)),
        ]),
      ]),
    );
    const shown = [
      ...new Set(questions.flatMap(({ item }) => imagesOfQuestion(item)).map(({ name }) => name)),
    ];
    if (quiz === null || shown.length + 2 > MAX_ENTRIES) return null;
    const quizPath = `${id}/${id}.xml`;
    const paths = shown.map((name) => `images/${name}`);
    const texts = {
      'imsmanifest.xml': Buffer.from(xmlDocument(manifest(id, quizPath, paths))!),
      [quizPath]: Buffer.from(quiz),
    };
    if (Object.values(texts).reduce((sum, { length }) => sum + length, 0) > MAX_BANK_BYTES)
      return null;
    const zip = new ZipFile();
    for (const [path, text] of Object.entries(texts)) zip.addBuffer(text, path);
    for (const [at, name] of shown.entries())
      zip.addBuffer(Buffer.from(images.get(name)!), paths[at]!, { compress: false });
    zip.end();
    return buffer(zip.outputStream);
  },
};
