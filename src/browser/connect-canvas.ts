const POLL_MS = 1000;
const GIVE_UP_MS = 15 * 60_000;

async function isConnected(statusUrl: string): Promise<boolean> {
  try {
    const reply = await fetch(statusUrl, { headers: { accept: 'application/json' } });
    return ((await reply.json()) as { connected?: boolean }).connected === true;
  } catch {
    return false;
  }
}

/** Once the Connect link has been used, waits for the approval in the other window. */
export function whenConnected(carryOn: () => void): void {
  const link = document.querySelector<HTMLElement>('#connect');
  let deadline = 0;
  const watch = async (): Promise<void> => {
    const watching = Date.now() < deadline;
    deadline = Date.now() + GIVE_UP_MS;
    while (!watching && Date.now() < deadline) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (await isConnected(link?.dataset.status ?? '')) return carryOn();
    }
  };
  for (const use of ['click', 'auxclick', 'contextmenu']) {
    link?.addEventListener(use, () => void watch());
  }
}
