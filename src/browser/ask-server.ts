const TIMEOUT_MS = 8000;
const RETRY_MS = 1500;

/** `stalled` will pass by itself; `refused` needs the student to act. */
export type Trouble = { kind: 'stalled' } | { kind: 'refused'; message: string };

/** Never rejects, and never waits long. */
export async function askServer<Reply>(
  address: string,
  { signal, ...request }: RequestInit = {},
): Promise<{ kind: 'fine'; reply: Reply } | Trouble> {
  const giveUp = new AbortController();
  signal?.addEventListener('abort', () => giveUp.abort());
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  try {
    const headers = { accept: 'application/json' };
    const response = await fetch(address, { ...request, headers, signal: giveUp.signal });
    if (response.status >= 500 || response.status === 429) return { kind: 'stalled' };
    const reply: unknown = await response.json();
    if (response.ok) return { kind: 'fine', reply: reply as Reply };
    return { kind: 'refused', message: (reply as { message: string }).message };
  } catch {
    return { kind: 'stalled' };
  } finally {
    clearTimeout(timer);
  }
}

/** Uneven, so that a whole hall does not try again at one moment. */
export const retryPause = (): number => RETRY_MS * (1 + Math.random());

export const pause = (ms: number): Promise<void> => new Promise((resume) => setTimeout(resume, ms));
