// In a frame without cookies, adds the browser's secret to all that a page sends to Itemwise.
// A link cannot carry it, so links go through load-page.ts.
const PROOF = 'itemwise-proof';
const secret = document.querySelector<HTMLMetaElement>(`meta[name="${PROOF}"]`)?.content ?? '';

const plainFetch = window.fetch.bind(window);
// The page's policy lets a script call nobody else.
window.fetch = (address, options) => {
  const headers = new Headers(options?.headers);
  headers.set(PROOF, secret);
  return plainFetch(address, { ...options, headers });
};

let pressed: HTMLElement | null = null;
addEventListener('submit', ({ submitter }) => (pressed = submitter), true);

addEventListener(
  'formdata',
  ({ target, formData }) => {
    const form = target as HTMLFormElement;
    const button = (pressed as HTMLButtonElement | null)?.form === form ? pressed : null;
    const setting = (name: string): string =>
      button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
    const isOurs = new URL(setting('action'), location.href).origin === location.origin;
    if (!isOurs || setting('method').toLowerCase() !== 'post') return;
    // The server looks for it in the first field.
    const fields = [...formData];
    for (const [name] of fields) formData.delete(name);
    formData.append(PROOF, secret);
    for (const [name, value] of fields) formData.append(name, value);
  },
  true,
);

export {};
