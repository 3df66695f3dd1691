import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { collectDefaultMetrics, register, Registry } from 'prom-client';
import { log } from '../../plumbing/log.js';
import { settings } from '../../plumbing/settings.js';
import { bind } from '../bind.js';
import { backlogMetrics } from './backlog-metrics.js';
import { answerHealthCheck, sendText } from './health.js';

async function sendMetrics(response: ServerResponse): Promise<void> {
  try {
    const text = await Registry.merge([register, await backlogMetrics()]).metrics();
    response.writeHead(200, { 'Content-Type': register.contentType }).end(text);
  } catch (err) {
    log.error({ err }, 'The metrics could not be read');
    sendText(response, 500, 'see the log');
  }
}

/** Serves metrics and health checks on a port that the public does not reach, if one is set. */
export async function startMonitor(): Promise<() => Promise<unknown>> {
  const { MONITOR_HOST, MONITOR_PORT } = settings();
  if (MONITOR_PORT === undefined) return () => Promise.resolve();
  collectDefaultMetrics();
  const server = createServer((request, response) => {
    if (request.url === '/metrics') void sendMetrics(response);
    else if (!answerHealthCheck(request, response)) sendText(response, 404, 'not found');
  });
  await bind(server, MONITOR_HOST, MONITOR_PORT, 'MONITOR_PORT');
  return () => {
    server.close().closeAllConnections();
    return once(server, 'close');
  };
}
