// Sends an answer without leaving the page, and keeps trying while the connection is away.
import { askServer, pause, retryPause } from './ask-server.js';
import { say } from './say.js';

const step = document.getElementById('step')!;
let isSending = false;

/** Canvas grows the frame to fit, so only scrolling an element into view moves its page. */
function goTo(target: HTMLElement | null): void {
  step.parentElement?.firstElementChild?.scrollIntoView({ block: 'nearest' });
  target?.focus({ preventScroll: true });
}

function show(html: string): void {
  step.innerHTML = html;
  const next = document.getElementById('next')!;
  next.hidden = next.classList.contains('waiting');
  next.classList.remove('waiting');
  const blank = document.getElementById('blank');
  if (blank) {
    blank.tabIndex = -1;
    blank.focus();
  } else goTo(document.getElementById('verdict') ?? next);
}

const reconnected = (): Promise<unknown> =>
  Promise.race([
    pause(retryPause()),
    new Promise((resume) => addEventListener('online', resume, { once: true })),
  ]);

async function send(form: HTMLFormElement, submitter: HTMLElement | null): Promise<void> {
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form)) body.append(name, value as string);
  if (submitter?.id === 'show-me') body.set('show', 'yes');
  const [status, fields] = [form.querySelector('#sending'), form.querySelector('fieldset')!];
  // What is on screen must stay the answer that is on its way.
  fields.disabled = true;
  const slow = setTimeout(() => say(status, 'Checking…'), 600);
  for (;;) {
    const sent = await askServer<{ html: string }>(form.action, { method: 'POST', body });
    clearTimeout(slow);
    if (sent.kind === 'fine') return show(sent.reply.html);
    if (sent.kind === 'refused') {
      fields.disabled = false;
      return say(status, sent.message);
    }
    say(status, 'No connection just now. Keep this page open, and your answer will be sent.');
    await reconnected();
  }
}

step.addEventListener('submit', (event) => {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  void send(event.target as HTMLFormElement, event.submitter).finally(() => (isSending = false));
});

step.addEventListener('click', (event) => {
  if (!(event.target as Element).closest('#next-question')) return;
  event.preventDefault();
  document.getElementById('result')?.remove();
  const next = document.getElementById('next')!;
  next.classList.remove('waiting');
  next.hidden = false;
  goTo(next);
});
