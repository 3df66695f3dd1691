// Keeps the count of ticked questions true between pages.
const count = document.querySelector<HTMLElement>('#ticked');

function recount(): void {
  const here = document.querySelectorAll('[name=item]:checked:enabled').length;
  count?.replaceChildren((Number(count.dataset.elsewhere) + here).toLocaleString('en'));
}

addEventListener('change', recount);
// Going back restores the boxes without a change.
addEventListener('pageshow', recount);

export {};
