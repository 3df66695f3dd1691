// Turns the pages of a quiz, and keeps its navigator true. It needs no connection.
import { hasBlank, isAnswered } from './fieldset.js';
import { say } from './say.js';

const sitting = document.querySelector<HTMLElement>('.sitting')!;
const navigator = document.getElementById('navigator')!;
const pages = [...sitting.querySelectorAll<HTMLElement>('[data-page]')];
const entries = [...navigator.querySelectorAll<HTMLElement>('[data-for]')];
export const questions = [...sitting.querySelectorAll<HTMLFieldSetElement>('[data-question]')];

export function stateOf(question: Element): 'answered' | 'begun' | 'blank' {
  if (!isAnswered(question)) return 'blank';
  return hasBlank(question) ? 'begun' : 'answered';
}

export const isFlagged = (question: Element): boolean =>
  question.querySelector('.flag')?.getAttribute('aria-pressed') === 'true';

export function showProgress(question: HTMLFieldSetElement): void {
  const [entry, state] = [entries[questions.indexOf(question)]!, stateOf(question)];
  entry.dataset.state = state;
  const flagged = entry.toggleAttribute('data-flagged', isFlagged(question)) ? ', flagged' : '';
  say(entry.querySelector('[data-words]'), `, ${navigator.dataset[state]}${flagged}`);
  const answered = entries.filter(({ dataset }) => dataset.state === 'answered');
  say(sitting.querySelector('[data-count]'), String(answered.length));
}

/** Shows one page or, with null, the summary. */
export function show(shown: Element | null): void {
  for (const page of pages) page.hidden = page !== shown;
  for (const [at, entry] of entries.entries())
    entry.setAttribute('aria-current', String(shown?.contains(questions[at]!) ?? false));
  document.getElementById('finish')?.toggleAttribute('hidden', shown === null);
  document.getElementById('last-step')?.toggleAttribute('hidden', shown !== null);
}

/** Also moves the page around a frame that has grown to fit. */
export function scrollToStart(): void {
  sitting.scrollIntoView({ block: 'start' });
}

function goTo(number: string): void {
  const question = questions[Number(number) - 1]!;
  const page = question.closest('[data-page]')!;
  show(page);
  document.getElementById('go-back')?.setAttribute('value', number);
  // So that a reload comes back here.
  history.replaceState(null, '', `?question=${number}`);
  question.focus({ preventScroll: true });
  const place = document.getElementById(`number-${number}`)!;
  const reveal = (): void =>
    page.querySelector('[data-question]') === question ? scrollToStart() : place.scrollIntoView();
  reveal();
  // The LMS fits the frame to the new page a moment later.
  addEventListener('resize', reveal, { once: true, signal: AbortSignal.timeout(500) });
}

sitting.addEventListener('click', (event) => {
  const control = (event.target as Element).closest('button[name=question], a[data-go]');
  if (control === null) return;
  event.preventDefault();
  goTo(control.getAttribute('value') ?? control.getAttribute('data-go')!);
});
sitting.addEventListener('input', ({ target }) => {
  const question = (target as Element).closest<HTMLFieldSetElement>('[data-question]');
  if (question) showProgress(question);
});
