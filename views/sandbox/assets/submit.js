/* global document, confirm */
document.querySelector('form[data-auto-submit]')?.submit();

for (const button of document.querySelectorAll('[data-confirm]')) {
  button.addEventListener('click', (event) => {
    if (!confirm(button.dataset.confirm)) event.preventDefault();
  });
}
