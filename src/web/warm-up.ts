// What pages would otherwise do at their first view, while everybody else waited: compiling
// templates, grammars and the code that runs most. It stores nothing.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { mongo } from 'mongoose';
import { QuestionSet } from '../authoring/flaws/question-set.js';
import { fromChoice } from '../domain/choice-question.js';
import { warmUpCalls } from '../plumbing/http.js';
import { newId } from '../plumbing/ids.js';
import { range } from '../psychometrics/arithmetic.js';
import { forecast } from '../psychometrics/exams/forecast.js';
import { bankOutline } from '../workflows/assembly/outline.js';
import { releasedResults } from '../workflows/practice/released-results.js';
import { keyedView } from './questions/views.js';
import { inPages } from './taking/pages.js';
import { compileTemplates, renderInTurns, renderTemplate, spellTime } from './templates.js';

const LANGUAGES = ['python', 'java', 'c', 'cpp', 'javascript', 'r', 'sql'];
const CODE = 'def f(x): return g("a", x + 1) # b\nint h(int y) { print(2 * y); } // c';
const QUESTIONS = 200;
const ROUNDS = 8;
const NOBODY = { institutionId: '', courseId: '', personId: '' };

const stemFor = (at: number): string =>
  at < LANGUAGES.length
    ? `Why?\n\n\`\`\`${LANGUAGES[at]}\n${CODE}\n\`\`\``
    : `Which is **${at}**, if \\(x = ${at}\\)?`;

/** Start-up leaves much, and the first students would wait while it was collected. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}

export async function warmUp(): Promise<void> {
  await warmUpCalls();
  compileTemplates();
  spellTime(new Date(), 'Europe/London');
  const items = range(QUESTIONS).map((at) => {
    const options = ['One', 'Two', 'Three', `Not ${at}`];
    const choice = { stem: stemFor(at), options, answer: 0, explanation: '', rationales: [] };
    return { ...fromChoice(choice, newId), itemId: newId(), createdAt: new Date() };
  });
  await new QuestionSet(items).relativesOf(items[0]!);
  const near = { median: 1, low: 0.5, high: 1.5 };
  const exam = items.map(() => ({ estimate: { a: near, b: near }, marks: 1, exposure: 1 }));
  forecast(exam, { mean: 0, sd: 1 });
  const bytes = mongo.BSON.serialize({ items });
  for (let round = 0; round < ROUNDS; round++) {
    mongo.BSON.deserialize(bytes);
    await Promise.all([bankOutline(NOBODY), releasedResults(NOBODY, [])]);
  }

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
  collectGarbage();
}
