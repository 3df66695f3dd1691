// The question editor's live preview and added rows. The server draws both, as it does without scripts.

const PAUSE_MS = 400;

const form = document.querySelector<HTMLFormElement>('#item')!;
const preview = document.querySelector<HTMLElement>('#live-preview')!;
const lists = (page: ParentNode): HTMLElement[] => [
  ...page.querySelectorAll<HTMLElement>('[data-rows]'),
];

let asked = 0;

async function redraw(more?: string): Promise<void> {
  const number = ++asked;
  const body = new FormData(form);
  // Without its stamp, the server keeps no record of this send.
  for (const name of ['files', 'sentFrom']) body.delete(name);
  body.set(more ? 'more' : 'stay', more ?? 'preview');
  const reply = await fetch(form.action, { method: 'POST', body });
  const page = new DOMParser().parseFromString(await reply.text(), 'text/html');
  const fresh = page.getElementById(preview.id);
  if (!fresh) throw new Error('The editor did not come back.');
  // Only new rows are taken, so that what was typed meanwhile stays.
  lists(form).forEach((list, at) => {
    const added = [...lists(page)[at]!.children].slice(list.children.length);
    list.append(...added);
    if (more === list.dataset.rows)
      added[0]?.querySelector<HTMLElement>('textarea, [type=text], select')?.focus();
  });
  if (number !== asked) return;
  preview.replaceChildren(...fresh.childNodes);
  const places = form.querySelector<HTMLSelectElement>('[name=imagePlace]')!;
  places.append(
    ...[...page.querySelectorAll('[name=imagePlace] option')].filter(
      (option) => !places.querySelector(`[value="${option.getAttribute('value')}"]`),
    ),
  );
}

function showFailure(): void {
  preview.replaceChildren('The preview cannot be shown just now. What you typed is still here.');
}

let pause: number | undefined;
form.addEventListener('submit', () => (pause = undefined));
// Choosing another kind of question, like any other link, would lose what was typed.
addEventListener('beforeunload', (event) => {
  if (pause !== undefined) event.preventDefault();
});
form.addEventListener('input', () => {
  clearTimeout(pause);
  pause = setTimeout(() => void redraw().catch(showFailure), PAUSE_MS);
});
for (const button of form.querySelectorAll<HTMLButtonElement>('[name=more]')) {
  button.addEventListener('click', (event) => {
    event.preventDefault();
    redraw(button.value).catch(showFailure);
  });
}
form.querySelector('#show-preview')?.remove();

export {};
