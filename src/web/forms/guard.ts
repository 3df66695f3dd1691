// What every route gets unasked: its forms act once, and a refused one comes back filled in.
import { parse, stringify, type ParsedUrlQueryInput } from 'node:querystring';
import { Problem, type ProblemKind } from '../../domain/problem.js';
import { derivedId } from '../../plumbing/ids.js';
import { inTurn } from '../../store/leases.js';
import { typedValues } from '../fields.js';
import type { PageRequest, Reply, Route, View } from '../route.js';
import type { Session } from '../session.js';
import type { Refused } from './markup.js';
import { once } from './once.js';
import { shownIn, untouchedIn } from './stale.js';
import { newStamp, stampIn } from './stamp.js';

type Request = PageRequest<Session>;

/** The refusals that a person can act on from the form's own page. */
const STATUSES: Partial<Record<ProblemKind, number>> = {
  invalid: 400,
  'not-found': 404,
  conflict: 409,
  'too-large': 413,
  upstream: 502,
};

const pathOf = ({ path }: Route, { params }: Request): string =>
  path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name]!));

function addressOf(route: Route, request: Request): string {
  const query = { ...(request.query as ParsedUrlQueryInput) };
  delete query.notice;
  return `${pathOf(route, request)}?${stringify(query)}`;
}

/** The page at an address, if this person can still open it. */
async function pageAt(routes: Route[], address: string, request: Request): Promise<View | null> {
  const [path = '', query = ''] = address.split('?');
  for (const route of routes.filter(({ method }) => method === 'get')) {
    const match = new RegExp(`^${route.path.replace(/:(\w+)/g, '(?<$1>[\\w.-]+)')}$`).exec(path);
    if (match === null) continue;
    try {
      const asked = { params: { ...match.groups }, query: parse(query), body: undefined };
      const reply = await route.answer({ ...request, ...asked });
      return 'view' in reply ? reply : null;
    } catch (error) {
      if (error instanceof Problem) return null;
      throw error;
    }
  }
  return null;
}

/** Forms that overwrite take turns, so that none is saved between another's check and its write. */
function act(route: Route, request: Request): Promise<Reply> {
  if (shownIn(request.body) === null) return route.answer(request);
  const { institutionId, courseId } = request.session;
  const scope = route.path.startsWith('/admin') ? '' : (courseId ?? '');
  return inTurn(derivedId('overwriting', institutionId, scope), () => route.answer(request));
}

async function send(routes: Route[], route: Route, request: Request): Promise<Reply> {
  const { raw, session } = request;
  try {
    return await once(raw, session.personId, () => act(route, request));
  } catch (error) {
    const from = stampIn(raw.body);
    if (!(error instanceof Problem) || !STATUSES[error.kind] || from === null) throw error;
    const page = await pageAt(routes, from, request);
    if (page === null) throw error;
    const refused: Refused = {
      path: pathOf(route, request),
      page: from,
      typed: typedValues(raw.body),
      untouched: untouchedIn(raw.body),
    };
    const data = { ...page.data, error: error.message, refusedForm: refused };
    return { view: page.view, data, status: STATUSES[error.kind] };
  }
}

/** `repeatable` routes are safe to send twice by themselves, and are spared the writes. */
export function guardForms(routes: Route[], repeatable: Route[]): Route[] {
  return routes.map((route) => {
    const isPage = route.method === 'get';
    const isGuarded = !isPage && !repeatable.includes(route);
    async function answer(request: Request): Promise<Reply> {
      const reply = await (isGuarded ? send(routes, route, request) : route.answer(request));
      if (!('view' in reply)) return reply;
      const page = isPage ? addressOf(route, request) : (stampIn(request.raw.body) ?? '');
      return { ...reply, data: { ...reply.data, formStamp: newStamp(page) } };
    }
    return { ...route, answer };
  });
}
