import type { IncomingMessage, ServerResponse } from 'node:http';
import { Histogram } from 'prom-client';
import { log } from '../../plumbing/log.js';

/** What proxies report when the client left before the answer was sent. */
const ABANDONED = 499;

const durations = new Histogram({
  name: 'itemwise_http_request_duration_seconds',
  help: 'Time taken to answer requests.',
  labelNames: ['method', 'route', 'status'],
  buckets: [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
});

/** Counts and logs a request by the pattern of its route: the address itself holds a token. */
export function observeRequest(
  request: IncomingMessage & { route?: { path: unknown } },
  response: ServerResponse,
): void {
  const began = performance.now();
  response.on('close', () => {
    const ms = performance.now() - began;
    const labels = {
      method: request.method === 'GET' || request.method === 'POST' ? request.method : 'other',
      route: request.route ? String(request.route.path) : 'other',
      status: response.writableEnded ? response.statusCode : ABANDONED,
    };
    durations.observe(labels, ms / 1000);
    const level = labels.status >= 500 ? 'warn' : 'debug';
    log[level]({ ...labels, ms: Math.round(ms) }, 'A request ended');
  });
}
