import { keepSecret, takeProof } from './proof-storage.js';

const form = document.querySelector<HTMLFormElement>('#launch');

if (form) {
  const field = (name: string): HTMLInputElement =>
    form.elements.namedItem(name) as HTMLInputElement;
  field('proof').value = await takeProof(form);
  field('secret').value = await keepSecret(form).catch(() => '');
  form.submit();
}
