// A package laid out as Canvas exports a quiz, since that is what its importer is surest of.
import { hash } from 'node:crypto';
import { strToU8, zipSync } from 'fflate';
import { type Bank, type BankItem, isTrueFalse } from '../../../domain/bank.js';
import { imagesOf } from '../../../domain/images.js';
import { canvasFormula } from '../text/html-maths.js';
import { htmlWriter } from '../text/to-html.js';
import { type Losses, oneLine } from '../writer.js';
import { element, xmlDocument } from '../xml-writing.js';
import { CONCEPT_FIELD } from './read-item.js';

/** Past 16 KB, Canvas puts an apology in place of the stem. */
const MAX_STEM_HTML = 16_000;
const RESPONSE = 'response1';
const toHtml = htmlWriter((name) => `$IMS-CC-FILEBASE$/images/${name}`, canvasFormula);

/** Canvas overwrites what it has imported under the same id, so ids follow from content. */
const idOf = (content: unknown): string =>
  `i${hash('sha256', JSON.stringify(content)).slice(0, 32)}`;

const material = (text: string, texttype = 'text/html'): string =>
  element('material', {}, [element('mattext', { texttype }, text)]);

/** Canvas keeps only the plain text of an option or comment unless its HTML has an element. */
function choiceMaterial(text: string): string {
  const html = toHtml(text);
  if (html.includes('<')) return material(html);
  return material(
    html.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
    'text/plain',
  );
}

const fields = (values: Record<string, string>): string =>
  element(
    'qtimetadata',
    {},
    Object.entries(values).map(([label, entry]) =>
      element('qtimetadatafield', {}, [
        element('fieldlabel', {}, label),
        element('fieldentry', {}, entry),
      ]),
    ),
  );

function rule(choice: string | null, goOn: 'Yes' | 'No', effect: string): string {
  const test = choice ? element('varequal', { respident: RESPONSE }, choice) : element('other', {});
  return element('respcondition', { continue: goOn }, [
    element('conditionvar', {}, [test]),
    effect,
  ]);
}

function qtiItem(item: BankItem, ident: string): string {
  const choices = item.options.map((_, place) => String(1001 + place));
  const comments = [
    { choice: null, id: 'general_fb', text: item.explanation },
    ...choices.map((choice, place) => ({
      choice,
      id: `${choice}_fb`,
      text: item.rationales[place] ?? '',
    })),
  ].filter(({ text }) => text !== '');
  const score = { maxvalue: 100, minvalue: 0, varname: 'SCORE', vartype: 'Decimal' };
  return element('item', { ident, title: oneLine(item.id) }, [
    element('itemmetadata', {}, [
      fields({
        question_type: isTrueFalse(item) ? 'true_false_question' : 'multiple_choice_question',
        points_possible: '1.0',
        original_answer_ids: choices.join(),
        ...(item.concept && { [CONCEPT_FIELD]: item.concept }),
      }),
    ]),
    element('presentation', {}, [
      material(`<div>${toHtml(item.stem)}</div>`),
      element('response_lid', { ident: RESPONSE, rcardinality: 'Single' }, [
        element(
          'render_choice',
          {},
          item.options.map((option, place) =>
            element('response_label', { ident: choices[place]! }, [choiceMaterial(option)]),
          ),
        ),
      ]),
    ]),
    element('resprocessing', {}, [
      element('outcomes', {}, [element('decvar', score)]),
      ...comments.map(({ choice, id }) =>
        rule(
          choice,
          'Yes',
          element('displayfeedback', { feedbacktype: 'Response', linkrefid: id }),
        ),
      ),
      rule(
        choices[item.answer]!,
        'No',
        element('setvar', { action: 'Set', varname: 'SCORE' }, '100'),
      ),
    ]),
    ...comments.map(({ id, text }) =>
      element('itemfeedback', { ident: id }, [element('flow_mat', {}, [choiceMaterial(text)])]),
    ),
  ]);
}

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

export function writeQti({ title, items: all, images }: Bank, { refuse }: Losses): Uint8Array {
  const items = all.filter((item) => {
    const fits = toHtml(item.stem).length <= MAX_STEM_HTML;
    if (!fits) refuse(item, 'Its stem is longer than Canvas takes.');
    return fits;
  });
  const id = idOf([title, items]);
  const quiz = element(
    'questestinterop',
    { xmlns: 'http://www.imsglobal.org/xsd/ims_qtiasiv1p2' },
    [
      element('assessment', { ident: id, title: oneLine(title) || 'Itemwise' }, [
        fields({ cc_maxattempts: '1' }),
        element(
          'section',
          { ident: 'root_section' },
          items.map((item, place) => qtiItem(item, idOf([id, place]))),
        ),
      ]),
    ],
  );
  const shown = [...new Set(items.flatMap(imagesOf).map(({ name }) => name))];
  const quizPath = `${id}/${id}.xml`;
  const paths = shown.map((name) => `images/${name}`);
  return zipSync({
    'imsmanifest.xml': strToU8(xmlDocument(manifest(id, quizPath, paths))),
    [quizPath]: strToU8(xmlDocument(quiz)),
    ...Object.fromEntries(
      shown.map((name, at) => [paths[at]!, [images.get(name)!, { level: 0 }] as const]),
    ),
  });
}
