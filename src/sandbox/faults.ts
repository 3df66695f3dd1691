import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { RequestHandler, Response } from 'express';

const KINDS = ['500', '429', 'timeout', 'lost'] as const;
const ALL_BUT_KEYS = /^(?!.*(jwks|certs\.php))/;
const LOG_LENGTH = 10_000;

type Fault = (typeof KINDS)[number];

export interface FaultPlan {
  /** The share of calls that fail, from 0 to 1. */
  share: number;
  seed?: number;
  kinds?: Fault[];
  /** Only calls whose "METHOD /path?query" matches can fail. By default, all but the key set. */
  match?: RegExp;
  /** Stops after this many faults. */
  times?: number;
  /** How long a call that times out is held before its connection is cut. */
  hangMs?: number;
}

export interface LoggedRequest {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: unknown;
  /** Absent when no reply was made. For a lost reply, the status that was lost. */
  status?: number;
  fault?: Fault;
}

/** A number in [0, 1) that depends only on the keys. */
export const uniform = (...keys: (string | number)[]): number =>
  createHash('sha256').update(keys.join('\n')).digest().readUInt32BE() / 2 ** 32;

/** Logs the tool's service calls and makes a seeded share of them fail. */
export class ServiceCalls {
  readonly log: LoggedRequest[] = [];
  private plan: FaultPlan | null = null;
  private calls = 0;
  private faults = 0;

  inject(plan: FaultPlan | null): void {
    this.plan = plan;
    this.calls = this.faults = 0;
  }

  private draw(call: string): Fault | undefined {
    if (!this.plan) return undefined;
    const { share, seed = 1, kinds = KINDS, match = ALL_BUT_KEYS, times = Infinity } = this.plan;
    if (this.faults >= times || call.search(match) < 0) return undefined;
    const draw = uniform(seed, this.calls++);
    if (draw >= share) return undefined;
    this.faults++;
    return kinds[Math.floor((draw / share) * kinds.length)];
  }

  middleware(paths: RegExp): RequestHandler {
    return (request, response, next) => {
      if (!paths.test(request.path)) return next();
      const { method, originalUrl: url, headers } = request;
      const fault = this.draw(`${method} ${url}`);
      const entry: LoggedRequest = { method, url, headers, body: request.body, fault };
      if (this.log.push(entry) > LOG_LENGTH) this.log.shift();
      response.once('finish', () => (entry.status = response.statusCode));

      if (fault === '500') response.status(500).type('text').send('Internal Server Error');
      else if (fault === '429') response.status(429).type('text').send('Rate Limit Exceeded');
      else if (fault === 'timeout') {
        const timer = setTimeout(() => response.destroy(), this.plan?.hangMs ?? 60_000);
        response.once('close', () => clearTimeout(timer));
      } else {
        if (fault === 'lost') {
          response.end = (): Response => {
            entry.status = response.statusCode;
            return response.destroy();
          };
        }
        next();
      }
    };
  }
}
