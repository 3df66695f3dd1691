import { type Bank, type BankItem, isTrueFalse } from '../../../domain/bank.js';
import { categorySwitches } from '../moodle/categories.js';
import { htmlWriter } from '../text/to-html.js';
import {
  base64,
  type Losses,
  needsItsOrder,
  oneLine,
  ORDER_NOT_HELD,
  textsOf,
  withTexts,
} from '../writer.js';

const escape = (text: string): string =>
  text.replace(/[\\:#={}~]/g, '\\$&').replaceAll('\n', '\\n');

/** Text that begins like a weight or the name of a format would be taken for one. */
const guarded = (html: string): string =>
  escape(html.replace(/^[[%]/, (first) => `&#${first.charCodeAt(0)};`));

function answers({ options, answer, rationales, explanation }: BankItem): string[] {
  const general = explanation ? [`####${explanation}`] : [];
  if (isTrueFalse({ options })) {
    const [ifWrong, ifRight] = [rationales[1 - answer], rationales[answer]];
    const feedback = ifRight ? `#${ifWrong}#${ifRight}` : ifWrong && `#${ifWrong}`;
    return [options[answer]!.toUpperCase() + feedback, ...general];
  }
  const lines = options.map(
    (option, place) =>
      (place === answer ? '=' : '~') + option + (rationales[place] && `#${rationales[place]}`),
  );
  return [...lines, ...general];
}

export function writeGift(bank: Bank, { note }: Losses): string {
  for (const item of bank.items.filter(needsItsOrder)) note(item, ORDER_NOT_HELD);
  // GIFT has no files, so an image goes inside its own address.
  const toHtml = htmlWriter((name) => {
    const type = name.replace(/.*\./, '').replace('jpg', 'jpeg');
    return `data:image/${type};base64,${base64(bank.images.get(name)!)}`;
  });
  const paragraphs = categorySwitches(bank).flatMap((path, place) => {
    const item = withTexts(bank.items[place]!, (text) => guarded(toHtml(text)));
    const format = textsOf(item).some((text) => /[<&]/.test(text)) ? '[html]' : '';
    const start = `::${escape(oneLine(item.id))}::${format}${item.stem}{`;
    return [
      ...(path ? [`$CATEGORY: ${path}`] : []),
      `${[start, ...answers(item)].join('\n\t')}\n}`,
    ];
  });
  return `${paragraphs.join('\n\n')}\n`;
}
