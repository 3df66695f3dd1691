import pLimit from 'p-limit';
import { z } from 'zod';
import type { CanvasAccess } from '../../../domain/content-access.js';
import { Problem } from '../../../domain/problem.js';
import type { HttpReply, HttpRequest } from '../../../plumbing/http.js';
import { nextPageUrl } from '../../paging.js';
import { downloadLimits, fileIn, followRedirects } from '../download.js';
import { expectJson, type Sender } from '../transport.js';
import { STRING_IDS } from './oauth.js';

/** One person's access token. Each method throws `ConsentNeeded` once their grant has ended. */
export interface TokenSource {
  current(): Promise<string>;
  /** A token other than the one that Canvas has just rejected. */
  renew(rejected: string): Promise<string>;
  /** Gives up a grant that lacks a scope, which only fresh consent can add. */
  abandon(): Promise<never>;
}

/** Each call in flight holds 50 of a token's 600 units, and a page and a job may share a token. */
const CALLS_AT_ONCE = 5;
/** Another process may replace the token again between our renewal and our call. */
const MAX_RENEWALS = 2;
const PER_PAGE = 100;
const MAX_PAGES = 200;

const lacksScope = ({ status, body }: HttpReply): boolean =>
  (status === 401 || status === 403) && body.includes('Insufficient scopes');

const rejectsToken = (reply: HttpReply): boolean =>
  reply.status === 401 && reply.header('www-authenticate') !== null && !lacksScope(reply);

/** Canvas answers 404 for a tab that the course has switched off. */
const isRefusal = ({ status }: HttpReply): boolean => [401, 403, 404].includes(status);

export class CanvasApi {
  private readonly limit = pLimit(CALLS_AT_ONCE);

  constructor(
    private readonly access: CanvasAccess,
    private readonly tokens: TokenSource,
    private readonly send: Sender,
  ) {}

  /** Null if Canvas does not show it to this person. */
  async get<T>(path: string, schema: z.ZodType<T>): Promise<T | null> {
    const reply = await this.call(this.urlOf(`/api/v1/${path}`));
    return reply && expectJson(reply, schema, 'Canvas');
  }

  /** Like `get`, but null too if the key lacks the scope, so that the grant is kept. */
  async getIfAllowed<T>(path: string, schema: z.ZodType<T>): Promise<T | null> {
    const reply = await this.withToken(this.urlOf(`/api/v1/${path}`), { headers: STRING_IDS });
    return isRefusal(reply) ? null : expectJson(reply, schema, 'Canvas');
  }

  /** Every page of a list, or null if Canvas does not show it to this person. */
  async list<T>(path: string, row: z.ZodType<T>): Promise<T[] | null> {
    const rows: T[] = [];
    let url = this.urlOf(`/api/v1/${path}`);
    url.searchParams.set('per_page', String(PER_PAGE));
    for (let page = 1; page <= MAX_PAGES; page++) {
      const reply = await this.call(url);
      if (reply === null) return null;
      rows.push(...expectJson(reply, z.array(row), 'Canvas'));
      const next = nextPageUrl(reply);
      if (next === null) return rows;
      // Behind a proxy Canvas may name itself otherwise, and the token is for the pinned host only.
      const { pathname, search } = new URL(next, url);
      url = Object.assign(this.urlOf('/'), { pathname, search });
    }
    const most = (PER_PAGE * MAX_PAGES).toLocaleString('en');
    throw new Problem('too-large', `This course has over ${most} files, pages or assignments.`);
  }

  async download(fileId: string, name: string, maxBytes: number): Promise<Buffer> {
    const limits = downloadLimits(maxBytes);
    const id = encodeURIComponent(fileId);
    try {
      const reply = await followRedirects(
        this.urlOf(`/files/${id}/download?download_frd=1`),
        (url) =>
          url.origin === this.urlOf('/').origin
            ? this.withToken(url, limits)
            : this.send(url, limits),
      );
      return fileIn(reply, name, 'Canvas');
    } catch (error) {
      if (!(error instanceof Problem) || error.kind !== 'forbidden') throw error;
      // A key without the download scope can still ask for a signed link, which needs no token.
      const signed = await this.get(`files/${id}/public_url`, z.object({ public_url: z.url() }));
      if (signed === null) throw error;
      const reply = await followRedirects(new URL(signed.public_url), (url) =>
        this.send(url, limits),
      );
      return fileIn(reply, name, 'Canvas');
    }
  }

  private urlOf(path: string): URL {
    return new URL(this.access.baseUrl + path);
  }

  private async call(url: URL): Promise<HttpReply | null> {
    const reply = await this.withToken(url, { headers: STRING_IDS });
    if (lacksScope(reply) || rejectsToken(reply)) return this.tokens.abandon();
    return isRefusal(reply) ? null : reply;
  }

  private withToken(url: URL, request: HttpRequest): Promise<HttpReply> {
    return this.limit(async () => {
      let token = await this.tokens.current();
      for (let renewals = 0; ; renewals++) {
        const headers = { ...request.headers, authorization: `Bearer ${token}` };
        const reply = await this.send(url, { ...request, headers });
        if (!rejectsToken(reply) || renewals === MAX_RENEWALS) return reply;
        token = await this.tokens.renew(token);
      }
    });
  }
}
