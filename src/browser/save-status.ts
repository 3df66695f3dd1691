// Tells the student what is saved and what is not.
import type { Answer, Outbox, Acknowledgement } from './outbox.js';
import { isAnswered } from './fieldset.js';
import { say } from './say.js';

const status = document.getElementById('save-status');
/** For screen readers, which need to hear of each save but not of each keystroke. */
const news = document.getElementById('save-news');

export const questionOf = ({ itemId }: Answer): HTMLElement | null =>
  document.querySelector(`[data-question="${itemId}"]`);

export function showReceipt(answer: Answer, { outcome, remarks }: Acknowledgement): void {
  const question = questionOf(answer);
  if (question === null) return;
  const stored = isAnswered(question) ? 'Saved' : 'Cleared';
  const state = outcome === 'late' ? 'Arrived after the end' : stored;
  say(question.querySelector('[data-save-state]'), state);
  say(news, `Question ${question.dataset.number}: ${state}`);
  for (const remark of question.querySelectorAll<HTMLElement>('[data-remark]'))
    say(remark, remarks[remark.dataset.remark ?? ''] ?? '');
}

function troubleIn(outbox: Outbox): string | null {
  const { trouble, answers } = outbox;
  if (trouble?.kind !== 'stalled') return trouble && trouble.message;
  return answers.every((answer) => outbox.isKept(answer))
    ? 'No connection. Your answers are kept on this device, and sent when it returns.'
    : 'No connection. Do not close or reload this page: this browser cannot keep all of your answers. They are sent when it returns.';
}

export function showWaiting(outbox: Outbox): void {
  const trouble = troubleIn(outbox);
  const isWaiting = outbox.answers.length > 0;
  // The head of the page is often out of sight, so each question says it too.
  for (const answer of outbox.answers) {
    const unsaved = outbox.isKept(answer) ? 'Not saved yet' : 'Not saved yet. Keep this page open.';
    const state = outbox.trouble?.kind === 'refused' ? `Not saved. ${trouble}` : unsaved;
    say(questionOf(answer)?.querySelector('[data-save-state]'), trouble ? state : 'Saving…');
  }
  for (const name of ['badge', 'bad']) status?.classList.toggle(name, trouble !== null);
  say(status, trouble ?? (isWaiting ? 'Saving…' : 'All answers saved'));
  if (isWaiting) say(news, trouble ?? '');
}
