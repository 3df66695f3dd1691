import { lookup } from 'node:dns';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { isIP, type AddressInfo, type LookupFunction } from 'node:net';
import { Agent, request } from 'undici';
import { messageOf, Problem } from '../domain/problem.js';
import { MEGABYTE } from '../domain/sizes.js';
import { classifyAddress } from './addresses.js';
import { settings } from './settings.js';

export interface HttpRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  headers?: Record<string, string>;
  /** Search parameters are sent as a form. */
  body?: string | URLSearchParams;
  maxBytes?: number;
  /** For the whole exchange. The default suits an API call, not a large download. */
  timeoutMs?: number;
}

export interface HttpReply {
  status: number;
  /** Moodle puts the cause of an error here. */
  statusText: string;
  header(name: string): string | null;
  body: Buffer;
}

const DEFAULT_MAX_BYTES = 32 * MEGABYTE;

const notAllowed = (host: string, fault: string): Problem =>
  new Problem(
    'forbidden',
    `Itemwise does not call ${host}, which ${fault}. Its operator can allow that with ALLOW_PRIVATE_ADDRESSES=true.`,
  );

function refusalOf(host: string, address: string, allowPrivate: boolean): Problem | null {
  const kind = classifyAddress(address);
  if (kind === 'barred')
    return new Problem('forbidden', `Itemwise never calls ${host}: no LMS has such an address.`);
  return kind === 'public' || allowPrivate ? null : notAllowed(host, 'is a private address');
}

function agentOf(allowPrivate: boolean): Agent {
  // Checked on the addresses that the socket will use, so a name cannot change its answer in between.
  const vetted: LookupFunction = (host, options, done) => {
    lookup(host, { ...options, all: true }, (error, addresses = []) => {
      const refusals = addresses.map(({ address }) => refusalOf(host, address, allowPrivate));
      done(error ?? refusals.find((refusal) => refusal !== null) ?? null, addresses);
    });
  };
  return new Agent({ connect: { lookup: vetted, autoSelectFamily: true } });
}

const privateHostsToo = agentOf(true);
const publicHosts = agentOf(false);

function dispatcherFor(url: URL): Agent {
  const allowPrivate = settings().ALLOW_PRIVATE_ADDRESSES;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const refusal = isIP(host) ? refusalOf(url.host, host, allowPrivate) : null;
  if (refusal) throw refusal;
  if (allowPrivate) return privateHostsToo;
  if (url.protocol !== 'https:') throw notAllowed(url.host, 'is not served over HTTPS');
  return publicHosts;
}

let pausedFor: string | null = null;

/** Has every call refused with this reason, until it is called with null. */
export function pauseCalls(reason: string | null): void {
  pausedFor = reason;
}

/**
 * The one way out to an LMS. It follows no redirect, and resolves for every status.
 * A call that gets no whole reply throws an `upstream` Problem: it may still have taken effect.
 */
export async function send(address: string | URL, options: HttpRequest = {}): Promise<HttpReply> {
  if (pausedFor !== null) throw new Problem('conflict', pausedFor);
  const url = new URL(address);
  const { method = 'GET', body, maxBytes = DEFAULT_MAX_BYTES } = options;
  const form = body instanceof URLSearchParams;
  try {
    const reply = await request(url, {
      method,
      headers: {
        'user-agent': 'Itemwise',
        ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
        ...options.headers,
      },
      body: body?.toString(),
      dispatcher: dispatcherFor(url),
      signal: AbortSignal.timeout(options.timeoutMs ?? settings().LMS_TIMEOUT_SECONDS * 1000),
    });
    return {
      status: reply.statusCode,
      statusText: reply.statusText,
      header: (name) => reply.headers[name.toLowerCase()]?.toString() ?? null,
      body: await readUpTo(maxBytes, reply.body),
    };
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem('upstream', `${url.host} did not answer: ${messageOf(error)}.`);
  }
}

/** A process's first call compiles the parser of replies. This one goes to a server of its own. */
export async function warmUpCalls(): Promise<void> {
  const server = createServer((_request, response) => response.end('{}')).listen(0, '127.0.0.1');
  try {
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const options = { dispatcher: privateHostsToo, reset: true, signal: AbortSignal.timeout(2000) };
    await (await request(url, options)).body.dump();
  } catch {
    // Where a process may not call itself, its first real call is only slower.
  } finally {
    server.close();
  }
}

async function readUpTo(maxBytes: number, stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new Problem('too-large', `It is larger than the limit of ${maxBytes / MEGABYTE} MB.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
