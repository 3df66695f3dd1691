import type { XmlElement } from '../../../archives/xml.js';
import type { BankSection } from '../../../domain/bank.js';
import type { Intake, ParsedQuestion } from '../intake.js';
import { LeftOut, otherType, textOnly } from '../left-out.js';
import { inOwnFields } from '../tags.js';
import type { SourceText } from '../text/read-text.js';
import { conceptOf, drawIn, namesIn } from './categories.js';
import { isOff, MoodleQuestion, settingOf, wordsIn } from './elements.js';
import { MOODLE_TYPES } from './read-kinds.js';

const OTHER_TYPES = new Map([
  ['ddmarker', 'drag and drop markers'],
  ['ddimageortext', 'drag and drop onto image'],
  ['randomsamatch', 'random short-answer matching'],
  ['stack', 'STACK'],
]);

/** Moodle 1.9 kept a question's one picture beside its text, and other programs still do. */
function pictureBeside(question: XmlElement): SourceText[] {
  if (!settingOf(question, 'image')) return [];
  const bytes = question.child('image_base64')?.text;
  const file = (): Buffer | undefined => (bytes ? Buffer.from(bytes, 'base64') : undefined);
  return [{ text: '<img src="image">', markup: 'html', file }];
}

function readQuestion(element: XmlElement): ParsedQuestion {
  const { type = 'not given' } = element.attributes;
  const codec = MOODLE_TYPES.get(type);
  if (!codec) throw type === 'description' ? textOnly() : otherType(OTHER_TYPES.get(type) ?? type);
  if (element.find(/^text$/).some((text) => text.children().length > 0))
    throw new LeftOut('Its HTML is not escaped. Put each text in a CDATA section.');
  const question = new MoodleQuestion(element);
  const found = codec(question);
  // A calculated question has put its variables into this already.
  const general =
    found.kind === 'calculated' ? [] : question.text(element.child('generalfeedback'));
  return {
    points: Number(settingOf(element, 'defaultgrade') || 1),
    keepOrder: isOff(element, 'shuffleanswers'),
    tags: inOwnFields((name) => settingOf(element, name)),
    ...found,
    stem: [...(found.stem ?? [question.stem]), ...pictureBeside(element)],
    explanation: [...(found.explanation ?? []), ...general],
    notes: [
      ...(found.notes ?? []),
      ...(element.children('hint').some(wordsIn) ? ['Its hints were left out.'] : []),
    ],
  };
}

interface Filed {
  element: XmlElement;
  path: string;
}

const MOST_LEVELS = 20;
const keyOf = (names: string[]): string =>
  names.filter((name) => !/^(\$\w+\$|top)$/.test(name)).join('\n');

/**
 * Finds the section that a category's questions are in. Each random question draws one from its own
 * category, and from those below if its text is "1".
 */
function sectionFinder(filed: Filed[], intake: Intake): (path: string) => BankSection | null {
  const pools = new Map<string, { title: string; draw: number; deep: boolean }>();
  for (const { element, path } of filed) {
    const { type } = element.attributes;
    const described = type === 'category' ? drawIn(wordsIn(element.child('info'))) : null;
    if (described === null && type !== 'random') continue;
    const names = namesIn(path);
    const before = pools.get(keyOf(names));
    pools.set(keyOf(names), {
      title: names.at(-1)!,
      draw: described ?? (before?.draw ?? 0) + 1,
      deep:
        described !== null ||
        Boolean(before?.deep) ||
        wordsIn(element.child('questiontext')) === '1',
    });
  }
  const sections = new Map(
    [...pools].map(([key, { title, draw, deep }]) => [
      key,
      { deep, section: intake.section(title, draw) },
    ]),
  );
  return (path) => {
    const names = namesIn(path).slice(0, MOST_LEVELS);
    const above = names.map((_, up) => sections.get(keyOf(names.slice(0, names.length - up))));
    return above.find((pool, up) => pool && (up === 0 || pool.deep))?.section ?? null;
  };
}

export function readMoodleXml(quiz: XmlElement, intake: Intake): void {
  let current = '';
  const filed = quiz.children('question').map((element) => {
    if (element.attributes.type === 'category')
      current = wordsIn(element.child('category')).slice(0, 2000);
    return { element, path: current };
  });
  const sectionOf = sectionFinder(filed, intake);
  let around = { concept: '', section: sectionOf('') };
  for (const { element, path } of filed) {
    const { type } = element.attributes;
    const at = { name: wordsIn(element.child('name')), place: `line ${element.line}` };
    if (type === 'category') around = { concept: conceptOf(path), section: sectionOf(path) };
    else if (type !== 'random') intake.add(at, () => ({ ...readQuestion(element), ...around }));
  }
}
