// Where a login's proof and the browser's secret are kept when the frame gets no cookies. The
// page's element says which login it is, and which frame and origin the LMS offers for storage.

/** Canvas's mobile apps offer storage and never answer. */
const PATIENCE_MS = 2000;

interface Answer {
  subject?: string;
  message_id?: string;
  value?: unknown;
  error?: unknown;
}

const keyOf = (page: HTMLElement): string => `itemwise-login-${page.dataset.nonce}`;

function storageWindow(target: string): Window {
  const lms = window.parent === window ? (window.opener as Window) : window.parent;
  return target === '_parent' ? lms : (Reflect.get(lms.frames, target) as Window);
}

/** Rejects if the LMS has no storage, refuses or stays silent. */
function askLms(page: HTMLElement, subject: string, key: string, value?: string): Promise<unknown> {
  const { target, origin = '' } = page.dataset;

  const id = `${subject} ${key}`;
  return new Promise((resolve, reject) => {
    if (!target) throw new Error('The LMS offers no storage.');
    addEventListener('message', ({ data, origin: sender }: MessageEvent<Answer | null>) => {
      if (sender !== origin || data?.message_id !== id) return;
      if (data.error) reject(new Error('The LMS refused.'));
      else resolve(data.value);
    });
    storageWindow(target).postMessage({ subject, key, value, message_id: id }, origin);
    setTimeout(reject, PATIENCE_MS, new Error('The LMS did not answer.'));
  });
}

/** Rejects if there is nowhere to keep it. */
export async function keepProof(page: HTMLElement, proof: string): Promise<void> {
  try {
    await askLms(page, 'lti.put_data', keyOf(page), proof);
  } catch {
    sessionStorage.setItem(keyOf(page), proof);
  }
}

function takeOwn(key: string): string | null {
  try {
    const proof = sessionStorage.getItem(key);
    sessionStorage.removeItem(key);
    return proof;
  } catch {
    return null;
  }
}

/** The kept proof, or empty text if this browser did not begin the login. */
export async function takeProof(page: HTMLElement): Promise<string> {
  const own = takeOwn(keyOf(page));
  if (own !== null) return own;
  const proof = await askLms(page, 'lti.get_data', keyOf(page)).catch(() => null);
  // Putting nothing deletes it, which matters because Canvas gives each tool little room.
  askLms(page, 'lti.put_data', keyOf(page)).catch(() => null);
  return typeof proof === 'string' ? proof : '';
}

const SECRET = 'itemwise-browser';

/** The tab's own storage comes first, since it answers at once and ends with the tab. */
export async function keptSecret(page: HTMLElement): Promise<string | null> {
  try {
    return sessionStorage.getItem(SECRET);
  } catch {
    const secret = await askLms(page, 'lti.get_data', SECRET).catch(() => null);
    return typeof secret === 'string' ? secret : null;
  }
}

/** The secret that is kept, or else a new one. Rejects if there is nowhere to keep it. */
export async function keepSecret(page: HTMLElement): Promise<string> {
  const kept = await keptSecret(page);
  if (kept !== null) return kept;
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const secret = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  try {
    sessionStorage.setItem(SECRET, secret);
  } catch {
    await askLms(page, 'lti.put_data', SECRET, secret);
  }
  return secret;
}
