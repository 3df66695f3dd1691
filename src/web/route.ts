import type { Readable } from 'node:stream';
import type { Request } from 'express';
import type { z } from 'zod';
import { Problem } from '../domain/problem.js';
import type { Access } from './access.js';
import type { Session } from './session.js';

export interface View {
  view: string;
  /** `npm run typecheck` checks the template against its type. */
  data: PageData | (PageData & Record<string, unknown>);
  status?: number;
}

/** What a route answers with. Paths are relative to the session's own base. */
export type Reply =
  | View
  | { redirect: string; notice?: string }
  | { json: unknown }
  | { download: string; content: string | Buffer | Readable };

/** The layout's inputs. `title` heads the browser tab; `tab` marks a menu entry as current. */
export interface PageData {
  title: string;
  tab?: string;
  /** Shown in a box above the page. */
  error?: string;
  /** Names of modules in src/browser. */
  scripts?: string[];
  /** Names of further stylesheets in views/assets. */
  styles?: string[];
}

type ParamsOf<Path> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Record<Name, string> & ParamsOf<Tail>
    : Record<Rest, string>
  : unknown;

export interface PageRequest<Allowed, Params = Record<string, string>> {
  session: Allowed;
  params: Params;
  query: unknown;
  /** A posted form. Read it through `parseForm`. */
  body: unknown;
  /** For a route that reads its own body, such as an upload. */
  raw: Request;
}

export interface Route {
  method: 'get' | 'post';
  path: string;
  access: Access<unknown>;
  answer(request: PageRequest<Session>): Promise<Reply>;
}

function routeOf(method: Route['method']) {
  return <Path extends string, Allowed>(
    path: Path,
    access: Access<Allowed>,
    handle: (request: PageRequest<Allowed, ParamsOf<Path>>) => Reply | Promise<Reply>,
  ): Route => ({
    method,
    path,
    access,
    answer: async (request) =>
      handle({
        ...request,
        session: await access(request.session),
        params: request.params as ParamsOf<Path>,
      }),
  });
}

/** Routes are data, and none can be declared without saying who may use it. */
export const get = routeOf('get');
export const post = routeOf('post');

/** Validates a form or query. Give each field of the schema a message that a person can act on. */
export function parseForm<T>(schema: z.ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input ?? {});
  if (parsed.success) return parsed.data;
  const messages = parsed.error.issues.map(({ path, message }) =>
    message.endsWith('.') ? message : `${path.join(' ')}: ${message}.`,
  );
  throw new Problem('invalid', [...new Set(messages)].join(' '));
}

/** Runs a form's action. If the input is refused, shows the form again so that nothing typed is lost. */
export async function orShowAgain(
  action: () => Promise<Reply>,
  form: () => View | Promise<View>,
): Promise<Reply> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof Problem) || !['invalid', 'conflict'].includes(error.kind)) throw error;
    const { view, data } = await form();
    return { view, data: { ...data, error: error.message }, status: 422 };
  }
}
