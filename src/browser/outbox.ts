export interface Choice {
  itemId: string;
  optionId: string;
  chosenAt: number;
}

/** `stalled` will pass by itself; `refused` needs the student to open the quiz again. */
export type Connection =
  { kind: 'fine' } | { kind: 'stalled' } | { kind: 'refused'; message: string };

export interface OutboxListener {
  confirmed(choice: Choice, late: boolean): void;
  changed(): void;
}

const TIMEOUT_MS = 8000;
const RETRY_MS = 1500;

/** Choices that the server has not confirmed. They outlive the page, and are sent until it does. */
export class Outbox {
  connection: Connection = { kind: 'fine' };
  private readonly waiting = new Map<string, Choice>();
  private readonly prefix: string;
  private sending: Promise<void> | null = null;

  constructor(
    attemptId: string,
    private readonly address: string,
    private readonly listener: OutboxListener,
  ) {
    this.prefix = `itemwise:${attemptId}:`;
    withStorage((storage) => {
      for (const key of Object.keys(storage).filter((name) => name.startsWith(this.prefix))) {
        const choice = JSON.parse(storage.getItem(key) ?? '') as Choice;
        this.waiting.set(choice.itemId, choice);
      }
    });
  }

  get choices(): Choice[] {
    return [...this.waiting.values()];
  }

  add(choice: Choice): void {
    this.waiting.set(choice.itemId, choice);
    withStorage((storage) => storage.setItem(this.prefix + choice.itemId, JSON.stringify(choice)));
    void this.flush();
  }

  /** Resolves once nothing is waiting. */
  flush(): Promise<void> {
    return (this.sending ??= this.sendAll().finally(() => (this.sending = null)));
  }

  private async sendAll(): Promise<void> {
    for (let [next] = this.choices; next; [next] = this.choices) {
      this.listener.changed();
      this.connection = await this.send(next).catch((): Connection => ({ kind: 'stalled' }));
      this.listener.changed();
      if (this.connection.kind === 'fine') continue;
      await new Promise((resume) => setTimeout(resume, RETRY_MS * (1 + Math.random())));
    }
  }

  private async send(choice: Choice): Promise<Connection> {
    const reply = await fetch(this.address, {
      method: 'POST',
      headers: { accept: 'application/json' },
      body: new URLSearchParams({ ...choice, chosenAt: String(choice.chosenAt) }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (reply.status >= 500 || reply.status === 429) return { kind: 'stalled' };
    const answer = (await reply.json()) as { outcome?: 'saved' | 'late'; message?: string };
    if (!answer.outcome) return { kind: 'refused', message: answer.message ?? '' };
    // The student may have chosen again meanwhile, here or in another tab.
    if (this.waiting.get(choice.itemId) === choice) this.waiting.delete(choice.itemId);
    withStorage((storage) => {
      const key = this.prefix + choice.itemId;
      if (storage.getItem(key) === JSON.stringify(choice)) storage.removeItem(key);
    });
    this.listener.confirmed(choice, answer.outcome === 'late');
    return { kind: 'fine' };
  }
}

/** A browser may deny storage to a framed page. Choices then last as long as the page does. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    return;
  }
}
