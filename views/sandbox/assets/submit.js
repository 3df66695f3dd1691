/* global document, window, confirm */
// A tool's first message would be lost if the storage frame were still loading.
const storageReady = window.frameElement?.ownerDocument.defaultView.storageReady;
Promise.resolve(storageReady).then(() =>
  document.querySelector('form[data-auto-submit]')?.submit(),
);

for (const button of document.querySelectorAll('[data-confirm]')) {
  button.addEventListener('click', (event) => {
    if (!confirm(button.dataset.confirm)) event.preventDefault();
  });
}
