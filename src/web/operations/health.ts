import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { database } from '../../plumbing/database.js';
import { sharingReads } from '../../store/shared-reads.js';
import { setSafeHeaders } from '../policy.js';

const PING_MS = 2000;

let ready = false;

/** Whether this process has started and has not been told to stop. */
export function setReady(value: boolean): void {
  ready = value;
}

/** Shared, so that a flood of checks costs the database one ping at a time. */
const ping = sharingReads<void, unknown>(() => database().command({ ping: 1 }));

export function databaseAnswers(): Promise<boolean> {
  // The driver waits far longer for a server than a load balancer waits for us.
  return Promise.race([ping().then(Boolean), sleep(PING_MS, false)]).catch(() => false);
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  setSafeHeaders(response);
  response.writeHead(status, { 'Content-Type': 'text/plain', 'Cache-Control': 'no-store' });
  response.end(`${text}\n`);
}

async function sendReadiness(response: ServerResponse): Promise<void> {
  if (!ready) sendText(response, 503, 'starting or stopping');
  else if (await databaseAnswers()) sendText(response, 200, 'ready');
  else sendText(response, 503, 'no database');
}

/** Answers a liveness or readiness check. False for any other request. */
export function answerHealthCheck({ url }: IncomingMessage, response: ServerResponse): boolean {
  if (url === '/healthz') sendText(response, 200, 'alive');
  else if (url === '/readyz') void sendReadiness(response);
  else return false;
  return true;
}
