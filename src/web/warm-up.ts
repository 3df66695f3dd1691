// What pages would otherwise do at their first view, while everybody else waited: compiling
// templates, grammars and the code that runs most. It reads and stores nothing.
import { mongo } from 'mongoose';
import { fromChoice } from '../domain/choice-question.js';
import { newId } from '../plumbing/ids.js';
import { range } from '../psychometrics/arithmetic.js';
import { keyedView } from './questions/views.js';
import { inPages } from './taking/pages.js';
import { compileTemplates, renderInTurns, renderTemplate, spellTime } from './templates.js';

const LANGUAGES = ['python', 'java', 'c', 'cpp', 'javascript', 'r', 'sql'];
const CODE = 'int f(x) { return g("a", x + 1); } # b';
const QUESTIONS = 200;
const DECODINGS = 10;

const stemFor = (at: number): string =>
  at < LANGUAGES.length
    ? `Why?\n\n\`\`\`${LANGUAGES[at]}\n${CODE}\n\`\`\``
    : `Which is **${at}**, if \\(x = ${at}\\)?`;

export async function warmUp(): Promise<void> {
  compileTemplates();
  spellTime(new Date(), 'Europe/London');
  const items = range(QUESTIONS).map((at) => {
    const options = ['One', 'Two', 'Three', `Not ${at}`];
    const choice = { stem: stemFor(at), options, answer: 0, explanation: '', rationales: [] };
    return { ...fromChoice(choice, newId), itemId: newId(), createdAt: new Date() };
  });
  const bytes = mongo.BSON.serialize({ items });
  for (let round = 0; round < DECODINGS; round++) mongo.BSON.deserialize(bytes);

  const state = { points: 1, answered: false, isHeld: false, section: '', fingerprint: '' };
  const questions = items.map((item) => ({
    itemId: item.itemId,
    ...keyedView(item),
    ...state,
    stimulus: '',
  }));
  const place = { size: QUESTIONS, question: 1, finishing: false };
  const page = { title: '', base: '', attempt: { id: '' }, ...inPages(questions, place) };
  renderTemplate('layout', { ...page, content: await renderInTurns('taking/attempt', page) });
  (await import('../reports/charts/quiz-charts.js')).drawSamples();
}
