import temml from 'temml';
import { GAP_MARK } from '../domain/kinds/blanks.js';
import { messageOf } from '../domain/problem.js';
import { questionMarkdown, renderWith } from './markdown.js';

let fault: string | null = null;

const checking = questionMarkdown((tex, displayMode) => {
  try {
    if (tex.search(GAP_MARK) >= 0) throw new Error('A gap cannot stand inside maths');
    temml.renderToString(tex, { displayMode, throwOnError: true, trust: false });
  } catch (error) {
    const [cause] = messageOf(error).split(/ at (?:position|end of input)/);
    fault ??= `The maths “${tex.trim().slice(0, 80)}” cannot be shown. ${cause!.trim()}.`;
  }
  return '';
});

/** What is wrong with the first formula of a Markdown text that cannot be typeset. Null if all can. */
export function texFaultIn(text: string): string | null {
  if (!/\\[([]/.test(text)) return null;
  fault = null;
  renderWith(checking, text);
  return fault;
}
