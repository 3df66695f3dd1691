// The questions that a student has flagged to come back to. Flags wait for a connection as answers do.
import { Outbox } from './outbox.js';
import { isFlagged, questions, showProgress } from './pages.js';

const { attempt = '', flags: address = '' } = document.getElementById('attempt')!.dataset;
const outbox = new Outbox(`${attempt}-flags`, address, {});

function show(question: HTMLFieldSetElement, flagged: boolean): void {
  question.querySelector('.flag')?.setAttribute('aria-pressed', String(flagged));
  showProgress(question);
}

export function toggleFlag(question: HTMLFieldSetElement): void {
  const [itemId, flagged] = [question.dataset.question ?? '', !isFlagged(question)];
  show(question, flagged);
  outbox.add({ itemId, fields: [[flagged ? 'flag' : 'unflag', itemId]], answeredAt: 0 }, 0);
}

for (const { itemId, fields } of outbox.answers) {
  const question = questions.find(({ dataset }) => dataset.question === itemId);
  if (question) show(question, fields[0]?.[0] === 'flag');
}
void outbox.flush();
