// Inside a frame, the browser's own Print would print the LMS's page around it.
const button = document.querySelector<HTMLButtonElement>('#print');
button?.removeAttribute('hidden');
button?.addEventListener('click', () => window.print());

// A browser can print the page's address in the margin, and this one holds the instructor's session.
const address = location.href;
addEventListener('beforeprint', () => history.replaceState(null, '', '/'));
addEventListener('afterprint', () => history.replaceState(null, '', address));
