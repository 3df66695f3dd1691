import { keepProof } from './proof-storage.js';

const page = document.getElementById('login');

function show(part: 'waiting' | 'blocked'): void {
  for (const child of document.querySelectorAll<HTMLElement>('#login > div')) {
    child.hidden = child.id !== part;
  }
}

if (page !== null) {
  const { proof = '', next = '' } = page.dataset;
  show('waiting');
  keepProof(page, proof).then(
    () => location.replace(next),
    () => show('blocked'),
  );
}
