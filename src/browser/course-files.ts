import { whenConnected } from './connect-canvas.js';

whenConnected(() => location.assign(location.pathname.replace(/\/materials.*/, '/materials')));

const input = document.querySelector<HTMLInputElement>('#upload input');

// Says so before anything is sent. The server checks too.
input?.addEventListener('change', () => {
  const files = [...(input.files ?? [])];
  const { mostFiles, mostMegabytes } = input.dataset;
  const megabytes = files.reduce((sum, { size }) => sum + size, 0) / 2 ** 20;
  const fits = files.length <= Number(mostFiles) && megabytes <= Number(mostMegabytes);
  input.setCustomValidity(
    fits ? '' : `Choose at most ${mostFiles} files and ${mostMegabytes} MB at a time.`,
  );
  input.reportValidity();
});

input?.form?.addEventListener('submit', () => {
  document
    .querySelector('#uploading')
    ?.replaceChildren('Uploading and reading. A large file can take a minute.');
});
