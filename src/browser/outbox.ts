export interface Answer {
  itemId: string;
  /** Its fieldset's names and values. */
  fields: [string, string][];
  answeredAt: number;
}

export interface Receipt {
  outcome: 'saved' | 'late';
  fingerprint: string;
  /** How a typed answer was read. */
  remark?: string;
}

/** `stalled` will pass by itself; `refused` needs the student to open the quiz again. */
export type Connection =
  { kind: 'fine' } | { kind: 'stalled' } | { kind: 'refused'; message: string };

export interface OutboxListener {
  confirmed(answer: Answer, receipt: Receipt): void;
  changed(): void;
}

const TIMEOUT_MS = 8000;
const RETRY_MS = 1500;

/** Answers that the server has not confirmed. They outlive the page, and are sent until it does. */
export class Outbox {
  connection: Connection = { kind: 'fine' };
  private readonly waiting = new Map<string, Answer>();
  private readonly prefix: string;
  private sending: Promise<void> | null = null;

  constructor(
    attemptId: string,
    private readonly address: string,
    private readonly listener: OutboxListener,
  ) {
    this.prefix = `itemwise-answer:${attemptId}:`;
    withStorage((storage) => {
      for (const key of Object.keys(storage).filter((name) => name.startsWith(this.prefix))) {
        const answer = JSON.parse(storage.getItem(key) ?? '') as Answer;
        this.waiting.set(answer.itemId, answer);
      }
    });
  }

  get answers(): Answer[] {
    return [...this.waiting.values()];
  }

  add(answer: Answer): void {
    this.waiting.set(answer.itemId, answer);
    withStorage((storage) => storage.setItem(this.prefix + answer.itemId, JSON.stringify(answer)));
    void this.flush();
  }

  /** Resolves once nothing is waiting. */
  flush(): Promise<void> {
    return (this.sending ??= this.sendAll().finally(() => (this.sending = null)));
  }

  private async sendAll(): Promise<void> {
    for (let [next] = this.answers; next; [next] = this.answers) {
      this.listener.changed();
      this.connection = await this.send(next).catch((): Connection => ({ kind: 'stalled' }));
      this.listener.changed();
      if (this.connection.kind === 'fine') continue;
      await new Promise((resume) => setTimeout(resume, RETRY_MS * (1 + Math.random())));
    }
  }

  private async send(answer: Answer): Promise<Connection> {
    const reply = await fetch(this.address, {
      method: 'POST',
      headers: { accept: 'application/json' },
      body: new URLSearchParams([...answer.fields, ['answeredAt', String(answer.answeredAt)]]),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (reply.status >= 500 || reply.status === 429) return { kind: 'stalled' };
    const receipt = (await reply.json()) as Receipt | { message: string };
    if ('message' in receipt) return { kind: 'refused', message: receipt.message };
    // The student may have answered again meanwhile, here or in another tab.
    if (this.waiting.get(answer.itemId) === answer) this.waiting.delete(answer.itemId);
    withStorage((storage) => {
      const key = this.prefix + answer.itemId;
      if (storage.getItem(key) === JSON.stringify(answer)) storage.removeItem(key);
    });
    this.listener.confirmed(answer, receipt);
    return { kind: 'fine' };
  }
}

/** A browser may deny storage to a framed page. Answers then last as long as the page does. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    return;
  }
}
