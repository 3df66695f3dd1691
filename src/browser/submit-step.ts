// The summary before submitting, which shows what is unanswered or flagged. It needs no connection.
import { isFlagged, questions, scrollToStart, show, stateOf } from './pages.js';

const byId = (id: string): HTMLElement => document.getElementById(id)!;

export function summarise(): void {
  const states = questions.map(stateOf);
  for (const [at, entry] of [...byId('unanswered').querySelectorAll('li')].entries()) {
    entry.hidden = states[at] === 'answered';
    entry.querySelector('span')?.toggleAttribute('hidden', states[at] !== 'begun');
  }
  for (const [at, entry] of [...byId('flagged').querySelectorAll('li')].entries())
    entry.hidden = !isFlagged(questions[at]!);
  const isComplete = states.every((state) => state === 'answered');
  byId('unanswered').hidden = isComplete;
  byId('all-answered').hidden = !isComplete;
  byId('flagged').hidden = !questions.some(isFlagged);
}

/** The keyboard lands on its words, so that a second Enter presses nothing. */
export function openSubmitStep(): void {
  summarise();
  show(null);
  byId('last-step').focus({ preventScroll: true });
  scrollToStart();
}

export const isOnSubmitStep = (): boolean => !byId('last-step').hidden;

// The second half of a double click on Finish can land here.
byId('confirm-submit').addEventListener('click', (event) => {
  if (event.detail > 1) event.preventDefault();
});
