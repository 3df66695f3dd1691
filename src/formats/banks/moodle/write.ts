import { type Bank, type BankItem, isTrueFalse } from '../../../domain/bank.js';
import { imagesIn } from '../../../domain/images.js';
import { htmlWriter } from '../text/to-html.js';
import { base64, needsItsOrder, oneLine } from '../writer.js';
import { element, xmlDocument } from '../xml-writing.js';
import { categorySwitches } from './categories.js';

const toHtml = htmlWriter((name) => `@@PLUGINFILE@@/${name}`);
const words = (name: string, text: string): string =>
  element(name, {}, [element('text', {}, text)]);

function question(item: BankItem, images: Bank['images']): string {
  // Each text has a file area of its own.
  const html = (text: string): string[] => [
    element('text', {}, toHtml(text)),
    ...[...new Set(imagesIn(text).map(({ name }) => name))].map((name) =>
      element('file', { name, path: '/', encoding: 'base64' }, base64(images.get(name)!)),
    ),
  ];
  const field = (name: string, text = ''): string => element(name, { format: 'html' }, html(text));
  const trueFalse = isTrueFalse(item);
  const shuffleanswers = String(!needsItsOrder(item));
  const settings = { single: 'true', shuffleanswers, answernumbering: 'ABCD' };
  return element('question', { type: trueFalse ? 'truefalse' : 'multichoice' }, [
    words('name', oneLine(item.id)),
    field('questiontext', item.stem),
    field('generalfeedback', item.explanation),
    element('defaultgrade', {}, '1'),
    ...Object.entries(trueFalse ? {} : settings).map(([name, value]) => element(name, {}, value)),
    ...item.options.map((option, place) =>
      element('answer', { fraction: place === item.answer ? 100 : 0, format: 'html' }, [
        ...html(trueFalse ? option.toLowerCase() : option),
        field('feedback', item.rationales[place]),
      ]),
    ),
  ]);
}

export function writeMoodleXml(bank: Bank): string {
  const questions = categorySwitches(bank).flatMap((path, place) => [
    ...(path ? [element('question', { type: 'category' }, [words('category', path)])] : []),
    question(bank.items[place]!, bank.images),
  ]);
  return xmlDocument(element('quiz', {}, questions));
}
