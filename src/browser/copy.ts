// A button that copies a text box.
const said = document.getElementById('copied');

for (const button of document.querySelectorAll<HTMLButtonElement>('[data-copies]')) {
  button.hidden = false;
  button.addEventListener('click', () => {
    (document.getElementById(button.dataset.copies!) as HTMLTextAreaElement).select();
    // The Clipboard API needs a permission that an LMS's frame may not pass on.
    const isCopied = document.execCommand('copy');
    said!.textContent = isCopied ? 'Copied.' : 'It is selected. Press Ctrl+C or ⌘C to copy it.';
  });
}

export {};
