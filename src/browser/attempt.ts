// Saves each choice as it is made. On a result page it only delivers choices left over from before.
import { countDown } from './countdown.js';
import { Outbox, type Choice } from './outbox.js';

/** The server closes an attempt a moment after its deadline. */
const CLOSING_MS = 2500;

const page = document.querySelector<HTMLElement>('[data-attempt]');
const form = page instanceof HTMLFormElement ? page : null;
const status = document.getElementById('save-status');
const warning = document.getElementById('submit-warning');

// The server's clock, carried forward by the device's own, which keeps running while it sleeps.
const clockOffset = Number(page?.dataset.now) - Date.now();
const now = (): number => Date.now() + clockOffset;

const questionOf = ({ itemId }: Choice): HTMLElement | null =>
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
  confirmed(choice, late) {
    const question = questionOf(choice);
    const shown = question?.querySelector<HTMLInputElement>('[type=hidden]');
    if (shown) shown.value = choice.optionId;
    say(question?.querySelector('[data-save-state]'), late ? 'Arrived after the end' : 'Saved');
    over ||= late;
  },
  changed() {
    const { choices, connection } = outbox;
    const fine = connection.kind === 'fine';
    for (const choice of choices)
      say(
        questionOf(choice)?.querySelector('[data-save-state]'),
        fine ? 'Saving…' : 'Not saved yet',
      );
    status?.classList.toggle('badge', !fine);
    status?.classList.toggle('bad', !fine);
    if (connection.kind === 'refused') say(status, connection.message);
    else if (!fine)
      say(status, 'No connection. Keep going: your answers are kept and sent when it returns.');
    else if (choices.length === 0) say(status, 'All answers saved');
    if (over && choices.length === 0) location.reload();
  },
});

/** Shows the choices from an earlier page that the server has not got yet. */
function restore(): void {
  for (const choice of outbox.choices) {
    const question = questionOf(choice);
    const input = question?.querySelector<HTMLInputElement>(
      `[type=radio][value="${choice.optionId}"]`,
    );
    if (input && choice.chosenAt > Number(question?.dataset.chosenAt)) input.checked = true;
  }
}

function save({ target }: Event): void {
  if (!(target instanceof HTMLInputElement)) return;
  const question = target.closest<HTMLElement>('[data-question]');
  if (!question?.dataset.question) return;
  // Later than the choice it replaces, even if the device's clock was just set back.
  const chosenAt = Math.max(now(), Number(question.dataset.chosenAt) + 1);
  question.dataset.chosenAt = String(chosenAt);
  outbox.add({ itemId: question.dataset.question, optionId: target.value, chosenAt });
}

/** The second half of a double click must not count as having read the warning. */
const READING_MS = 700;
let warnedAt: number | undefined;

async function submit(attempt: HTMLFormElement): Promise<void> {
  const blanks = [...attempt.querySelectorAll('[data-question]')].flatMap((question, at) =>
    question.querySelector(':checked') ? [] : at + 1,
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
form?.addEventListener('submit', (event) => {
  event.preventDefault();
  void submit(form);
});
addEventListener('beforeunload', (event) => {
  if (outbox.choices.length > 0) event.preventDefault();
});

if (form?.dataset.deadline) {
  await countDown(Number(form.dataset.deadline), now);
  await new Promise((resume) => setTimeout(resume, CLOSING_MS));
  await outbox.flush();
  // The server decides: the page comes back as a result, or with more time if that was granted.
  if (navigator.onLine) location.reload();
  else addEventListener('online', () => location.reload());
}
