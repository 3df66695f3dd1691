// An attempt's page: saves each answer as it is made, follows the clock and submits.
import { askServer, pause, retryPause } from './ask-server.js';
import { Clock, type Timing } from './clock.js';
import { clear, fieldsOf, fill, isTouched } from './fieldset.js';
import { toggleFlag } from './flags.js';
import { Outbox } from './outbox.js';
import { questions, showProgress } from './pages.js';
import { questionOf, showReceipt, showWaiting } from './save-status.js';
import { say } from './say.js';
import { isOnSubmitStep, openSubmitStep, summarise } from './submit-step.js';

/** Typing is sent this often, and anything else at once. */
const TYPING_MS = 2000;

const form = document.querySelector<HTMLFormElement>('#attempt')!;
const {
  attempt = '',
  save: saveAddress = '',
  clock: clockAddress = '',
  timing = '',
} = form.dataset;

const outbox = new Outbox(attempt, saveAddress, {
  confirmed(answer, receipt) {
    showReceipt(answer, receipt);
    if (receipt.outcome === 'late') clock.askIn(0);
  },
  changed: () => showWaiting(outbox),
});

const clock = new Clock(JSON.parse(timing) as Timing, clockAddress, {
  timeIsUp: lock,
  over() {
    lock(true);
    void outbox.flush().then(() => outbox.trouble ?? location.reload());
  },
});

/** Nothing typed after the end may take the place of what was typed before it. */
function lock(isLocked: boolean): void {
  for (const question of questions) question.disabled = isLocked;
  void outbox.flush();
}

function save(question: HTMLFieldSetElement, delayMs = 0): void {
  // Later than the answer it replaces, even if the device's clock was just set back.
  const answeredAt = Math.max(clock.now, Number(question.dataset.answeredAt) + 1);
  question.dataset.answeredAt = String(answeredAt);
  const itemId = question.dataset.question ?? '';
  outbox.add({ itemId, fields: fieldsOf(question), answeredAt }, delayMs);
  showProgress(question);
}

/** Takes up what an earlier page could not send, and what was answered before this script ran. */
function resume(): void {
  for (const question of questions.filter(isTouched)) save(question);
  for (const answer of outbox.answers) {
    const question = questionOf(answer);
    if (!question || answer.answeredAt <= Number(question.dataset.answeredAt)) continue;
    question.dataset.answeredAt = String(answer.answeredAt);
    fill(question, answer.fields);
  }
  questions.forEach(showProgress);
  summarise();
  if (outbox.answers.length > 0) showWaiting(outbox);
}

const tell = (text: string): void => say(document.getElementById('submit-status'), text);
const NOT_YET =
  'Not submitted yet: there is no connection. Stay on this page, and it is submitted when that returns.';
let isSubmitting = false;

/** By a request of its own, since a form that cannot be sent leaves only the browser's error page. */
async function submit(): Promise<void> {
  if (isSubmitting) return;
  isSubmitting = true;
  tell(outbox.trouble ? NOT_YET : 'Submitting…');
  const slow = setTimeout(tell, 3000, NOT_YET);
  for (; ; await pause(retryPause())) {
    await outbox.flush();
    // Going back to the questions withdraws a submission that was still waiting.
    if (!isOnSubmitStep()) {
      clearTimeout(slow);
      isSubmitting = false;
      return tell('');
    }
    const result = outbox.trouble ?? (await askServer(form.action, { method: 'POST' }));
    if (result.kind === 'stalled') continue;
    clearTimeout(slow);
    if (result.kind === 'fine') return location.reload();
    isSubmitting = false;
    return tell(`Not submitted. ${result.message}`);
  }
}

const questionAround = (target: EventTarget | null): HTMLFieldSetElement | null =>
  target instanceof Element ? target.closest('[data-question]') : null;

form.addEventListener('input', (event) => {
  const question = questionAround(event.target);
  if (question) save(question, event instanceof InputEvent ? TYPING_MS : 0);
});
// Leaving a text box.
form.addEventListener('change', ({ target }) => {
  if (target instanceof Element && target.matches('textarea, [type=text]')) void outbox.flush();
});
form.addEventListener('submit', (event) => {
  event.preventDefault();
  const { submitter } = event;
  const question = questionAround(submitter);
  if (question && submitter?.matches('.flag')) toggleFlag(question);
  else if (question) {
    clear(question);
    save(question);
  } else if (submitter?.id === 'confirm-submit') void submit();
  else {
    void outbox.flush();
    if (submitter?.id === 'submit-attempt') openSubmitStep();
  }
});
// A phone can end a hidden page without a word.
document.addEventListener('visibilitychange', () => void outbox.flush());
addEventListener('beforeunload', (event) => {
  void outbox.flush();
  if (outbox.answers.length > 0) event.preventDefault();
});

resume();
clock.start();
void outbox.flush();
