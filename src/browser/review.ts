// The review page: acts on a question without leaving it, by mouse or keyboard, and shows new
// questions as they are written.
import { pause } from './ask-server.js';
import { say } from './say.js';
import { expire, updatePage } from './update-page.js';

const POLL_MS = 1000;
const MESSAGES = 'main > :is([role=status], [role=alert])';

const cards = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>('[data-item]')];
const cardAround = (target: EventTarget | null): HTMLElement | null =>
  target instanceof Element ? target.closest('[data-item]') : null;
const pageOf = (page: Document): string | undefined =>
  page.querySelector<HTMLElement>('[data-review]')?.dataset.review;

async function load(address: string, request?: RequestInit): Promise<Document> {
  const reply = await fetch(address, {
    ...request,
    headers: { accept: 'text/html' },
    signal: AbortSignal.timeout(30_000),
  });
  if (reply.status >= 500 || reply.status === 429) throw new Error('The server is busy.');
  return new DOMParser().parseFromString(await reply.text(), 'text/html');
}

/** One request at a time, so that an older page never replaces a newer. */
let turn = Promise.resolve();
const inTurn = (work: () => Promise<void>): Promise<void> => (turn = turn.then(work));

/** Beside the question, since the head of the page is out of sight. */
function tell(id: string, text: string, isFault: boolean): void {
  const note = document.createElement('p');
  Object.assign(note, { className: `box said ${isFault ? 'bad' : 'good'}`, textContent: text });
  if (isFault) note.dataset.faultOf = id;
  (document.getElementById(id) ?? document.getElementById('next-step'))?.before(note);
  say(document.getElementById('review-news'), text);
}

async function send(form: HTMLFormElement, { id }: HTMLElement): Promise<void> {
  document.querySelector(`[data-fault-of="${id}"]`)?.remove();
  try {
    const body = new URLSearchParams([...new FormData(form)] as [string, string][]);
    const reply = await load(form.action, { method: 'POST', body });
    // Such as a session that has ended. The form is safe to send again, and the reply says why.
    if (pageOf(reply) === undefined) return document.body.appendChild(form).submit();
    const fresh = pageOf(reply) === pageOf(document) ? reply : await load(location.href);
    for (const message of reply.querySelectorAll(MESSAGES)) {
      tell(id, message.textContent, message.matches('[role=alert]'));
      message.remove();
    }
    const card = document.getElementById(id);
    if (card) expire(card);
    if (card?.matches(':focus-within') && !fresh.getElementById(id)) moveOn(card, 1, true);
    updatePage(fresh);
    if (!document.querySelector(`[data-fault-of="${id}"]`))
      say(
        document.getElementById('review-news'),
        document.getElementById('tally')?.textContent ?? '',
      );
  } catch {
    document.getElementById(id)?.removeAttribute('aria-busy');
    tell(id, 'Itemwise did not answer, so that may not have been saved. Try again.', true);
  }
}

function moveOn(from: HTMLElement, step: 1 | -1, preventScroll = false): void {
  const all = cards();
  const beyond = document.getElementById(step > 0 ? 'after-questions' : 'next-step');
  const next = all[all.indexOf(from) + step] ?? beyond;
  next?.focus({ preventScroll: true });
  if (!preventScroll) next?.scrollIntoView({ block: 'nearest' });
}

let isPointing = false;
addEventListener('pointerdown', () => (isPointing = true));
// The second half of a double click would land on whatever has taken the button's place.
addEventListener('click', (event) => {
  const isButton = (event.target as Element).closest('[data-item] button') !== null;
  if (isButton && event.detail > 1) event.preventDefault();
  if ((event.target as Element).id === 'use-keyboard')
    (cards().find((card) => card.querySelector('[action$="/approve"]')) ?? cards()[0])?.focus();
});

addEventListener('submit', (event) => {
  const form = event.target as HTMLFormElement;
  const card = cardAround(form);
  if (card === null) return;
  event.preventDefault();
  if (card.hasAttribute('aria-busy')) return;
  card.setAttribute('aria-busy', 'true');
  if (!form.action.endsWith('/withdraw')) moveOn(card, 1, isPointing);
  void inTurn(() => send(form, card)).then(follow);
});

const BUTTONS: Partial<Record<string, string>> = {
  a: '[action$="/approve"] button',
  e: 'footer a',
  r: '[action$="/reject"] button',
  x: '[action$="/remove"] button',
};

// Only while a question has the focus, so that no other typing or dictation sets one off.
addEventListener('keydown', (event) => {
  isPointing = false;
  const card = cardAround(event.target);
  if (card === null || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === 'j' || key === 'k') return moveOn(card, key === 'j' ? 1 : -1);
  if (event.repeat || !BUTTONS[key]) return;
  const button = card.querySelector<HTMLElement>(BUTTONS[key]);
  if (button) button.click();
  else moveOn(card, 1);
});

let isFollowing = false;

/** For as long as questions are being written. */
async function follow(): Promise<void> {
  if (isFollowing) return;
  isFollowing = true;
  while (document.getElementById('writing')) {
    await pause(POLL_MS);
    if (document.hidden) continue;
    await inTurn(async () => {
      // A failed request is a passing loss of the connection: the next one will do.
      const fresh = await load(location.href).catch(() => null);
      if (fresh && pageOf(fresh) === undefined) location.reload();
      else if (fresh) updatePage(fresh);
    });
  }
  isFollowing = false;
}

void follow();
