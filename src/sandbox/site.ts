import { randomBytes } from 'node:crypto';
import type { Settings } from './settings.js';
import type { Kind, State } from './world/records.js';

/** One running sandbox. */
export interface Site {
  kind: Kind;
  state: State;
  settings: Settings;
  /** The first school's origin. */
  url: string;
  /** Where hosted Canvas serves logins, keys and registration for every school. */
  sharedOrigin: string;
  /** Origins by school id. */
  origins: Map<string, string>;
  /** Where Canvas redirects downloads. */
  filesOrigin: string;
  /** Values that a browser carries from one request to the next, by the ticket it holds. */
  tickets: Map<string, { value: unknown; expiresAt: number }>;
}

/** A request that the LMS turns down. Each API words it in its own format unless `body` is given. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly body?: object,
  ) {
    super(message);
  }
}

export function found<T>(value: T | undefined, message: string): T {
  if (value === undefined) throw new Refusal(404, message);
  return value;
}

export const randomHex = (length: number): string => randomBytes(length / 2).toString('hex');

export const originOf = (site: Site, record: { schoolId: string }): string =>
  site.origins.get(record.schoolId) ?? site.url;

/** The origin of the LTI endpoints that a tool is given. */
export const loginOriginOf = (site: Site): string =>
  site.kind === 'canvas' && site.settings.sharedLoginHost ? site.sharedOrigin : site.url;

/** Canvas adds this to the ids of records on another shard. */
export const SHARD_OFFSET = 170_000_000_000_000_000n;

export function nextId(site: Site): string {
  const id = BigInt(++site.state.lastId);
  return String(site.settings.largeIds ? SHARD_OFFSET + id : id);
}

/** A kind of short-lived value that is handed out as an unguessable string. */
export class Tickets<T> {
  constructor(
    private readonly name: string,
    private readonly minutes: number,
  ) {}

  issue(site: Site, value: T): string {
    const now = Date.now();
    for (const [key, { expiresAt }] of site.tickets) {
      if (expiresAt > now) break;
      site.tickets.delete(key);
    }
    const ticket = randomHex(32);
    site.tickets.set(this.name + ticket, { value, expiresAt: now + this.minutes * 60_000 });
    return ticket;
  }

  read(site: Site, ticket = ''): T | undefined {
    const entry = site.tickets.get(this.name + ticket);
    return entry && entry.expiresAt > Date.now() ? (entry.value as T) : undefined;
  }

  /** Reads a ticket for the last time. */
  spend(site: Site, ticket = ''): T | undefined {
    const value = this.read(site, ticket);
    site.tickets.delete(this.name + ticket);
    return value;
  }
}
