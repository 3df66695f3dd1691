// Where a login's proof waits when the frame gets no cookies. The page's element says which
// login it is, and which frame and origin the LMS offers for LTI platform storage.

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
function askLms(page: HTMLElement, subject: string, value?: string): Promise<unknown> {
  const { target, origin = '' } = page.dataset;
  const key = keyOf(page);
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
    await askLms(page, 'lti.put_data', proof);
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
  const proof = await askLms(page, 'lti.get_data').catch(() => null);
  // Putting nothing deletes it, which matters because Canvas gives each tool little room.
  askLms(page, 'lti.put_data').catch(() => null);
  return typeof proof === 'string' ? proof : '';
}
