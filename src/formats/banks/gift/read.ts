// GIFT as Moodle reads it and, as people also write it, with several gaps in a question.
import type { GapForm } from '../forms.js';
import type { Intake, ParsedQuestion } from '../intake.js';
import { LeftOut, textOnly } from '../left-out.js';
import { conceptOf } from '../moodle/categories.js';
import { GAP_FEEDBACK_LOST, hasCloze, readCloze } from '../moodle/cloze.js';
import { TAG_NAMES, type TagName, type TagTexts } from '../tags.js';
import type { SourceText } from '../text/read-text.js';
import { oneLine } from '../writer.js';
import { hideEscapes, readAnswers, restore, textIn } from './answers.js';

const TAG_COMMENT = new RegExp(`^// itemwise (${TAG_NAMES.join('|')}): (.*)`);
const BRACES = /\{([^{}]*)\}/g;

const runTogether = (): LeftOut =>
  new LeftOut(
    'It has more than one pair of braces. Put a blank line between questions, and write a brace in text as \\{ or \\}.',
  );

function withGaps(source: string): ParsedQuestion {
  const { markup } = textIn(source, 'moodle');
  // Braces that each end a line are questions with no blank line between them.
  if (!/\}[ \t]*\S/.test(source)) throw runTogether();
  const gaps: GapForm<SourceText[]>[] = [];
  const notes: string[] = [];
  const text = source.replace(BRACES, (_, inside: string) => {
    const gap = /^\s*[=~#]/.test(inside) ? readAnswers(inside, markup) : null;
    if (gap?.kind !== 'single' && gap?.kind !== 'text' && gap?.kind !== 'numeric')
      throw runTogether();
    if (inside.trim().includes('#', 1)) notes.push(GAP_FEEDBACK_LOST);
    return `[[${gaps.push({ ...gap, weight: 1 })}]]`;
  });
  return { kind: 'blanks', stem: [textIn(text, markup)], gaps, notes };
}

function questionIn(source: string): ParsedQuestion {
  const [before = '', inside, after = '', ...more] = source.split(/[{}]/);
  if (inside === undefined) throw textOnly();
  if (/[{}]/.test(source.replace(BRACES, '')))
    throw new LeftOut("Its braces do not pair up. A question's text may have no blank line in it.");
  if (hasCloze(source)) {
    const isMixed = [...source.matchAll(BRACES)].some(([gap]) => !hasCloze(gap));
    if (isMixed) throw runTogether();
    return readCloze(textIn(source, 'moodle'));
  }
  if (more.length > 0) return withGaps(source);
  const general = inside.lastIndexOf('####');
  const stem = textIn(after.trim() ? `${before}_____${after}` : before, 'moodle');
  const found = readAnswers(general < 0 ? inside : inside.slice(0, general), stem.markup);
  const explanation = general < 0 ? [] : [textIn(inside.slice(general + 4), stem.markup)];
  return { ...found, stem: [stem], explanation: [...(found.explanation ?? []), ...explanation] };
}

function readQuestion(
  source: string,
  place: string,
  around: Pick<ParsedQuestion, 'concept' | 'tags'>,
  intake: Intake,
): void {
  const [heading = '', title = ''] = /^::(.*?)::/s.exec(source) ?? [];
  const rest = source.slice(heading.length);
  const opening = oneLine(textIn(rest.slice(0, 500).split('{', 1)[0]!, 'plain').text);
  intake.add({ name: oneLine(restore(title)), opening, place }, () => ({
    ...questionIn(rest),
    ...around,
  }));
}

export function readGift(text: string, intake: Intake): void {
  let concept = '';
  let lines: string[] = [];
  // Comments stand before their question, and can be read before the one above has ended.
  let [tags, coming]: [TagTexts, TagTexts] = [{}, {}];
  let [first, hasBraces, isOpen, afterBlank] = [0, false, false, false];
  function endQuestion(): void {
    if (lines.length > 0)
      readQuestion(lines.join('\n'), `line ${first}`, { concept, tags }, intake);
    [lines, hasBraces, isOpen] = [[], false, false];
  }
  for (const [index, written] of text.split('\n').entries()) {
    const line = hideEscapes(written.trim());
    const [, name, tag] = TAG_COMMENT.exec(written.trim()) ?? [];
    if (name) coming[name as TagName] = tag;
    if (line.startsWith('//')) continue;
    const isCategory = line.startsWith('$CATEGORY:');
    // People leave blank lines among the answers, and leave them out before a title.
    const ends: boolean = afterBlank
      ? !(isOpen && /^(?:[=~#}]|$)/.test(line))
      : !isOpen && (isCategory || (hasBraces && line.startsWith('::')));
    if (ends) endQuestion();
    afterBlank = line === '';
    if (isCategory && lines.length === 0)
      concept = conceptOf(written.trim().slice('$CATEGORY:'.length));
    else if (line !== '' && lines.push(line) === 1) [first, tags, coming] = [index + 1, coming, {}];
    if (lines.length > 0 && /[{}]/.test(line))
      [hasBraces, isOpen] = [true, line.lastIndexOf('{') > line.lastIndexOf('}')];
  }
  endQuestion();
}
