// Says that a file is too large before anything is sent. The server checks too.
for (const input of document.querySelectorAll<HTMLInputElement>('[data-most-megabytes]')) {
  input.addEventListener('change', () => {
    const files = [...(input.files ?? [])];
    const { mostFiles, mostMegabytes } = input.dataset;
    const megabytes = files.reduce((sum, { size }) => sum + size, 0) / 2 ** 20;
    const fits = files.length <= Number(mostFiles ?? 1) && megabytes <= Number(mostMegabytes);
    const limit = input.multiple
      ? `Choose at most ${mostFiles} files and ${mostMegabytes} MB at a time.`
      : `Choose a file of at most ${mostMegabytes} MB.`;
    input.setCustomValidity(fits ? '' : limit);
    input.reportValidity();
  });
}

const status = document.querySelector<HTMLElement>('#uploading');
status?.closest('form')?.addEventListener('submit', () => {
  status.replaceChildren(
    status.dataset.says ?? 'Uploading and reading. A large file can take a minute.',
  );
});
