// The step before submitting, which shows what is unanswered. It needs no connection.
import { hasBlank, isAnswered } from './fieldset.js';

const step = document.getElementById('last-step');

export function listUnanswered(): void {
  let isComplete = true;
  for (const entry of document.querySelectorAll<HTMLElement>('[data-unanswered]')) {
    const question = document.getElementById(`question-${entry.dataset.unanswered}`)!;
    const isBegun = isAnswered(question);
    entry.hidden = isBegun && !hasBlank(question);
    entry.querySelector('span')?.toggleAttribute('hidden', !isBegun);
    isComplete &&= entry.hidden;
  }
  document.getElementById('unanswered')?.toggleAttribute('hidden', isComplete);
  document.getElementById('all-answered')?.toggleAttribute('hidden', !isComplete);
}

/** The keyboard lands on its words, so that a second Enter presses nothing. */
export function openSubmitStep(): void {
  listUnanswered();
  step?.removeAttribute('hidden');
  step?.focus({ preventScroll: true });
  step?.scrollIntoView({ block: 'nearest' });
}
