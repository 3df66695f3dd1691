// Saves each answer as it is made. On a result page it only delivers answers left over from before.
import { countDown } from './countdown.js';
import { fieldsOf, fill, isAnswered } from './fieldset.js';
import { Outbox, type Answer } from './outbox.js';

/** The server closes an attempt a moment after its deadline. */
const CLOSING_MS = 2500;

const page = document.querySelector<HTMLElement>('[data-attempt]');
const form = page instanceof HTMLFormElement ? page : null;
const status = document.getElementById('save-status');
const warning = document.getElementById('submit-warning');

// The server's clock, carried forward by the device's own, which keeps running while it sleeps.
const clockOffset = Number(page?.dataset.now) - Date.now();
const now = (): number => Date.now() + clockOffset;

const questionOf = ({ itemId }: Answer): HTMLElement | null =>
  document.querySelector(`[data-question="${itemId}"]`);

function say(element: Element | null | undefined, text: string): void {
  if (element && element.textContent !== text) element.textContent = text;
}

function warn(text: string): void {
  if (warning) warning.hidden = false;
  say(warning, text);
}

let over = false;

const outbox = new Outbox(page?.dataset.attempt ?? '', page?.dataset.save ?? '', {
  confirmed(answer, { outcome, fingerprint, remark = '' }) {
    const [question, late] = [questionOf(answer), outcome === 'late'];
    const shown = question?.querySelector<HTMLInputElement>('[name^=was-]');
    if (shown) shown.value = fingerprint;
    say(question?.querySelector('[data-save-state]'), late ? 'Arrived after the end' : 'Saved');
    say(question?.querySelector('[data-remark]'), remark);
    over ||= late;
  },
  changed() {
    const { answers, connection } = outbox;
    const fine = connection.kind === 'fine';
    for (const answer of answers)
      say(
        questionOf(answer)?.querySelector('[data-save-state]'),
        fine ? 'Saving…' : 'Not saved yet',
      );
    status?.classList.toggle('badge', !fine);
    status?.classList.toggle('bad', !fine);
    if (connection.kind === 'refused') say(status, connection.message);
    else if (!fine)
      say(status, 'No connection. Keep going: your answers are kept and sent when it returns.');
    else if (answers.length === 0) say(status, 'All answers saved');
    if (over && answers.length === 0) location.reload();
  },
});

/** Shows the answers from an earlier page that the server has not got yet. */
function restore(): void {
  for (const answer of outbox.answers) {
    const question = questionOf(answer);
    if (question && answer.answeredAt > Number(question.dataset.answeredAt))
      fill(question, answer.fields);
  }
}

/** Typing is saved after a pause, and anything else at once. */
const TYPING_MS = 800;
let typing: number | undefined;

function save({ target }: Event): void {
  clearTimeout(typing);
  const question = target instanceof Element && target.closest<HTMLElement>('[data-question]');
  if (!question || !question.dataset.question) return;
  // Later than the answer it replaces, even if the device's clock was just set back.
  const answeredAt = Math.max(now(), Number(question.dataset.answeredAt) + 1);
  question.dataset.answeredAt = String(answeredAt);
  outbox.add({ itemId: question.dataset.question, fields: fieldsOf(question), answeredAt });
}

/** The second half of a double click must not count as having read the warning. */
const READING_MS = 700;
let warnedAt: number | undefined;

async function submit(attempt: HTMLFormElement): Promise<void> {
  const blanks = [...attempt.querySelectorAll('[data-question]')].flatMap((question, at) =>
    isAnswered(question) ? [] : at + 1,
  );
  if (blanks.length > 0 && performance.now() - (warnedAt ??= performance.now()) < READING_MS) {
    const which = `${blanks.length === 1 ? 'question' : 'questions'} ${blanks.join(', ')}`;
    return warn(`You have not answered ${which}. Press Submit again to finish anyway.`);
  }
  if (outbox.connection.kind !== 'fine')
    warn('Your quiz will be submitted as soon as your answers are saved. Keep this page open.');
  await outbox.flush();
  if (navigator.onLine) return attempt.submit();
  warn('You are offline. Your answers are saved; press Submit again when you are back.');
}

restore();
void outbox.flush();
form?.addEventListener('change', save);
form?.addEventListener('input', (event) => {
  clearTimeout(typing);
  typing = setTimeout(save, TYPING_MS, event);
});
form?.addEventListener('submit', (event) => {
  event.preventDefault();
  void submit(form);
});
addEventListener('beforeunload', (event) => {
  if (outbox.answers.length > 0) event.preventDefault();
});

if (form?.dataset.deadline) {
  await countDown(Number(form.dataset.deadline), now);
  await new Promise((resume) => setTimeout(resume, CLOSING_MS));
  await outbox.flush();
  // The server decides: the page comes back as a result, or with more time if that was granted.
  if (navigator.onLine) location.reload();
  else addEventListener('online', () => location.reload());
}
