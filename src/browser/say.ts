/** Writes only a change, since a screen reader reads a live region out at every write. */
export function say(element: Element | null | undefined, text: string): void {
  if (element && element.textContent !== text) element.textContent = text;
}
