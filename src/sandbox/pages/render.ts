import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Request, RequestHandler, Response } from 'express';
import Handlebars from 'handlebars';
import { urlOf } from '../http.js';
import type { AutoForm } from '../lti/launch.js';
import { Refusal } from '../site.js';

export const VIEWS = fileURLToPath(new URL('../../../views/sandbox/', import.meta.url));

const STAFF_COOKIE = 'sandbox_staff';
const POLICY = "default-src 'self'; frame-src http: https:; base-uri 'none'";

const templates = new Map<string, Handlebars.TemplateDelegate>();

function templateOf(view: string): Handlebars.TemplateDelegate {
  const template =
    templates.get(view) ?? Handlebars.compile(readFileSync(`${VIEWS}${view}.hbs`, 'utf8'));
  templates.set(view, template);
  return template;
}

const fill = (view: string, data: object): string =>
  templateOf(view)(data, { partials: { frame: templateOf('frame') } });

/** Renders a view in the layout, with the navigation if the request has a viewer. */
export function render(
  response: Response,
  view: string,
  data: { title: string } & Record<string, unknown>,
): void {
  const context = { ...(response.locals.chrome as object | undefined), ...data };
  response
    .set({ 'Content-Security-Policy': POLICY, 'Cache-Control': 'no-store' })
    .send(fill('layout', { ...context, content: fill(view, context) }));
}

export function sendAutoForm(response: Response, { action, fields }: AutoForm): void {
  const inputs = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ({ name, value }));
  render(response, 'auto-form', { title: 'Opening the tool', bare: true, action, inputs });
}

export function renderLoginPage(response: Response): void {
  const message = 'A real LMS would ask for a user name and password here.';
  render(response, 'message', { title: 'Log in', message });
}

/** The sandbox has no sessions to tie a form to, so it takes forms only from its own pages. */
export const sameOriginOnly: RequestHandler = (request, _, next) => {
  const own = urlOf(request).origin;
  if (request.method === 'GET' || (request.get('origin') ?? own) === own) next();
  else throw new Refusal(403, 'This form was sent from another site.');
};

/** Canvas's consent page has no person in its address, so it offers the last one who launched. */
export function rememberStaff(response: Response, id: string): void {
  response.cookie(STAFF_COOKIE, id, { httpOnly: true, sameSite: 'lax' });
}

export const lastStaffId = (request: Request): string | undefined =>
  new RegExp(`${STAFF_COOKIE}=(\\d+)`).exec(request.get('cookie') ?? '')?.[1];
