// Keeps the element marked `data-refresh` up to date, and reloads the page once it is gone.
const USUAL_PAUSE_MS = 1000;

/** Each showing of a page stamps its forms anew. */
const withoutStamps = ({ innerHTML }: HTMLElement): string =>
  innerHTML.replace(/name="sentFrom" value="[^"]*"/g, '');

async function refresh(shown: HTMLElement): Promise<void> {
  const reply = await fetch(location.href);
  if (reply.status >= 500 || reply.status === 429) return;
  const page = new DOMParser().parseFromString(await reply.text(), 'text/html');
  const fresh = page.getElementById(shown.id);
  if (!fresh?.hasAttribute('data-refresh')) return location.reload();
  if (withoutStamps(fresh) === withoutStamps(shown)) return;
  // Somebody using the keyboard keeps their place.
  const controls = (): HTMLElement[] => [
    ...shown.querySelectorAll<HTMLElement>('a, button, [tabindex]'),
  ];
  const focused = controls().findIndex((control) => control === document.activeElement);
  shown.replaceChildren(...fresh.childNodes);
  controls()[focused]?.focus({ preventScroll: true });
}

const live = document.querySelector<HTMLElement>('[data-refresh]');
while (live) {
  await new Promise((resume) => setTimeout(resume, Number(live.dataset.refresh) || USUAL_PAUSE_MS));
  // A failed request is a passing loss of the connection: the next one will do.
  if (!document.hidden) await refresh(live).catch(() => null);
}

export {};
