import { askServer, retryPause, type Trouble } from './ask-server.js';
import { openKeeping } from './keeping.js';

export interface Answer {
  itemId: string;
  /** Its fieldset's names and values. */
  fields: [string, string][];
  answeredAt: number;
}

export interface Acknowledgement {
  outcome: 'saved' | 'late';
  /** How what was typed was read: by a part's id, or by '' for the whole question. */
  remarks: Record<string, string>;
}

export interface OutboxListener {
  confirmed?(answer: Answer, receipt: Acknowledgement): void;
  changed?(): void;
}

/** A request that hangs holds a newer answer back no longer than this. */
const TURN_MS = 1000;
/** After this long without a reply, the student is told. */
const SLOW_MS = 3000;
const BATCH_BYTES = 500_000;
/** Browsers finish only small requests for a page that has gone. */
const KEEPALIVE_BYTES = 30_000;

const encoded = ({ itemId, fields, answeredAt }: Answer): string =>
  String(new URLSearchParams([[`at-${itemId}`, String(answeredAt)], ...fields]));

// Room can be scarce, so a kept answer does not repeat its id. Encoded text holds no "~".
const packed = (answer: Answer): string => encoded(answer).replaceAll(answer.itemId, '~');

function unpacked(itemId: string, text: string): Answer {
  const [time, ...fields] = new URLSearchParams(text.replaceAll('~', itemId));
  return { itemId, fields, answeredAt: Number(time?.[1]) };
}

/** Answers that the server has not confirmed. They are sent until it does. */
export class Outbox {
  trouble: Trouble | null = null;
  private readonly waiting = new Map<string, Answer>();
  private readonly kept = new WeakSet<Answer>();
  private readonly keeping = openKeeping();
  private readonly prefix: string;
  private request: { sentAt: number; answers: Answer[]; stop: AbortController } | null = null;
  private next: { at: number; timer: number } | null = null;
  private readonly awaitingRest: (() => void)[] = [];

  constructor(
    attemptId: string,
    private readonly address: string,
    private readonly listener: OutboxListener,
  ) {
    this.prefix = `answer.${attemptId}.`;
    for (const [name, text] of this.keeping.all(this.prefix)) {
      const answer = unpacked(name.slice(this.prefix.length), text);
      this.waiting.set(answer.itemId, answer);
      this.kept.add(answer);
    }
  }

  get answers(): Answer[] {
    return [...this.waiting.values()];
  }

  /** Whether it would outlive this page. */
  isKept(answer: Answer): boolean {
    return this.kept.has(answer);
  }

  /** Keeps it at once, and sends it within `delayMs`. */
  add(answer: Answer, delayMs: number): void {
    this.waiting.set(answer.itemId, answer);
    if (this.keeping.put(this.prefix + answer.itemId, packed(answer))) this.kept.add(answer);
    const turn = this.request ? this.request.sentAt + TURN_MS - performance.now() : 0;
    this.sendWithin(Math.max(delayMs, turn));
    this.listener.changed?.();
  }

  /** Sends now. Resolves once nothing is waiting, or the server has refused. */
  flush(): Promise<void> {
    if (this.waiting.size === 0) return Promise.resolve();
    void this.send();
    return new Promise((resume) => this.awaitingRest.push(resume));
  }

  private sendWithin(ms: number): void {
    const at = performance.now() + ms;
    if (this.next && this.next.at <= at) return;
    clearTimeout(this.next?.timer);
    this.next = { at, timer: setTimeout(() => void this.send(), ms) };
  }

  /** All go together, so that each reaches the server in time even when it cannot reply. */
  private async send(): Promise<void> {
    clearTimeout(this.next?.timer);
    this.next = null;
    let bytes = 0;
    const answers = this.answers.filter((one) => (bytes += encoded(one).length) < BATCH_BYTES);
    if (answers.every((answer) => this.request?.answers.includes(answer))) return;
    this.request?.stop.abort();
    const request = { sentAt: performance.now(), answers, stop: new AbortController() };
    this.request = request;
    const slow = setTimeout(() => this.noteSlowness(), SLOW_MS);
    const result = await askServer<{ receipts: Record<string, Acknowledgement> }>(this.address, {
      method: 'POST',
      body: new URLSearchParams(answers.map(encoded).join('&')),
      keepalive: bytes < KEEPALIVE_BYTES,
      signal: request.stop.signal,
    });
    if (this.request !== request) return;
    clearTimeout(slow);
    this.request = null;
    this.trouble = result.kind === 'fine' ? null : result;
    if (result.kind === 'fine')
      for (const answer of answers) this.confirm(answer, result.reply.receipts[answer.itemId]!);
    if (this.waiting.size > 0) this.sendWithin(this.trouble ? retryPause() : TURN_MS);
    this.listener.changed?.();
    if (this.waiting.size === 0 || result.kind === 'refused')
      for (const resume of this.awaitingRest.splice(0)) resume();
  }

  private noteSlowness(): void {
    if (this.request === null) return;
    this.trouble ??= { kind: 'stalled' };
    this.listener.changed?.();
  }

  private confirm(answer: Answer, receipt: Acknowledgement): void {
    // The student may have answered again meanwhile, here or in another tab.
    const name = this.prefix + answer.itemId;
    if (this.keeping.all(name).get(name) === packed(answer)) this.keeping.remove(name);
    if (this.waiting.get(answer.itemId) !== answer) return;
    this.waiting.delete(answer.itemId);
    this.listener.confirmed?.(answer, receipt);
  }
}
