// An attempt's time. The server owns it: an instructor can move the deadline or end the attempt.
import { askServer, retryPause } from './ask-server.js';
import { showTimeLeft } from './countdown.js';

export interface Timing {
  now: number;
  deadline: number | null;
  /** The deadline in words. */
  ends: string;
  over: boolean;
}

export interface ClockListener {
  /** The time ran out or, with false, more was given. */
  timeIsUp(isUp: boolean): void;
  /** The attempt has been submitted. */
  over(): void;
}

const ASK_MS = 30_000;
/** A slower reply says too little of what time it is now. */
const PROMPT_MS = 1000;

/** Scripts can start seconds after their page, and two tabs would then disagree on the time. */
function sincePageArrived(): number {
  const [page] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return page ? performance.now() - page.responseStart : 0;
}

export class Clock {
  /** The device's own clock carries the server's forward, and keeps running while it sleeps. */
  private offset: number;
  private isUp = false;
  private ticking?: number;
  private asking?: number;

  constructor(
    private timing: Timing,
    private readonly address: string,
    private readonly listener: ClockListener,
  ) {
    this.offset = timing.now + sincePageArrived() - Date.now();
  }

  get now(): number {
    return Date.now() + this.offset;
  }

  get left(): number {
    return (this.timing.deadline ?? Infinity) - this.now;
  }

  start(): void {
    this.askIn(ASK_MS);
    this.tick();
    addEventListener('online', () => this.askIn(0));
    document.addEventListener('visibilitychange', () => document.hidden || this.askIn(0));
  }

  askIn(ms: number): void {
    clearTimeout(this.asking);
    this.asking = setTimeout(() => void this.ask(), ms);
  }

  private async ask(): Promise<void> {
    const askedAt = performance.now();
    const result = await askServer<Timing>(this.address);
    if (result.kind === 'fine') {
      if (result.reply.over) return this.listener.over();
      this.timing = result.reply;
      if (performance.now() - askedAt < PROMPT_MS) this.offset = this.timing.now - Date.now();
      this.tick();
    }
    this.askIn(this.isUp && result.kind !== 'refused' ? retryPause() : ASK_MS);
  }

  private tick(): void {
    const { left } = this;
    showTimeLeft(left, this.timing.ends);
    if (this.isUp !== left <= 0) {
      this.isUp = left <= 0;
      this.listener.timeIsUp(this.isUp);
      if (this.isUp) this.askIn(0);
    }
    clearTimeout(this.ticking);
    if (left > 0) this.ticking = setTimeout(() => this.tick(), left % 1000 || 1000);
  }
}
