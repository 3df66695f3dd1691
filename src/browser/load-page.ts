// In a frame without cookies, asks again for this address with the browser's secret.
import { keptSecret } from './proof-storage.js';

function show(part: 'refused' | 'offline' | 'file'): void {
  document.getElementById(part)?.removeAttribute('hidden');
}

async function saveFile(reply: Response, disposition: string): Promise<void> {
  const encoded = /filename\*=UTF-8''([^;]+)/.exec(disposition)?.[1];
  const link = document.querySelector<HTMLAnchorElement>('#file a')!;
  link.download = encoded ? decodeURIComponent(encoded) : (/"(.*)"/.exec(disposition)?.[1] ?? '');
  link.href = URL.createObjectURL(await reply.blob());
  show('file');
  link.click();
}

async function load(secret: string): Promise<void> {
  const headers = { 'itemwise-proof': secret, accept: 'text/html' };
  const reply = await fetch(location.href, { headers });
  const disposition = reply.headers.get('content-disposition');
  if (disposition !== null) return saveFile(reply, disposition);
  const html = await reply.text();
  if (reply.redirected) history.replaceState(null, '', reply.url);
  // Only the parser runs a page's scripts as a visit would.
  document.open();
  document.write(html);
  document.close();
}

document.getElementById('back')?.addEventListener('click', () => history.back());
document.getElementById('again')?.addEventListener('click', () => location.reload());
const secret = await keptSecret(document.body);
if (secret === null) show('refused');
else await load(secret).catch(() => show('offline'));
