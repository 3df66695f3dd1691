// Brings a page up to date from a fresh copy of it, and keeps the reader's place and focus.
const main = document.querySelector('main')!;
const CONTROLS = 'a, button, summary';

/** Stamps and the addresses of images differ in every copy. */
const contentOf = (part: Element): string =>
  part.outerHTML.replace(/name="sentFrom" value="[^"]*"| src="[^"]*"/g, '');

/** Each part as it arrived. What a script adds is not here, and so stays. */
const arrived = new Map([...main.children].map((part) => [part, contentOf(part)]));

/** Has a part replaced at the next update even if it looks the same, so that its forms are new. */
export function expire(part: Element): void {
  if (arrived.has(part)) arrived.set(part, '');
}

function replace(old: Element, fresh: Element): void {
  const folds = fresh.querySelectorAll('details');
  for (const [at, { open }] of [...old.querySelectorAll('details')].entries())
    folds[at]?.toggleAttribute('open', open);
  const { activeElement } = document;
  const hadFocus = old.contains(activeElement);
  const control = [...old.querySelectorAll(CONTROLS)].findIndex((one) => one === activeElement);
  old.replaceWith(fresh);
  const successor = fresh.querySelectorAll<HTMLElement>(CONTROLS)[control] ?? fresh;
  if (hadFocus) (successor as HTMLElement).focus({ preventScroll: true });
}

function merge(parts: Element[]): void {
  const unmatched = new Set(arrived.keys());
  let previous: Element | undefined;
  for (const fresh of parts) {
    const content = contentOf(fresh);
    const old = [...unmatched].find((part) =>
      fresh.id ? part.id === fresh.id : arrived.get(part) === content,
    );
    const part = old && arrived.get(old) === content ? old : fresh;
    if (old) {
      unmatched.delete(old);
      arrived.delete(old);
      if (part !== old) replace(old, fresh);
    }
    const isInOrder =
      old &&
      (!previous || previous.compareDocumentPosition(part) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!isInOrder) {
      if (previous) previous.after(part);
      else main.prepend(part);
    }
    arrived.set(part, content);
    previous = part;
  }
  for (const part of unmatched) {
    arrived.delete(part);
    part.remove();
  }
}

export function updatePage(fresh: Document): void {
  const topOf = (id: string): number => document.getElementById(id)!.getBoundingClientRect().top;
  const anchor = [...main.children].find(
    (part) => part.id && fresh.getElementById(part.id) && part.getBoundingClientRect().bottom > 0,
  )?.id;
  const top = anchor && scrollY > 0 ? topOf(anchor) : null;
  merge([...fresh.querySelector('main')!.children]);
  if (top !== null) scrollBy(0, topOf(anchor!) - top);
}
