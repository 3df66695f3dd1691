// Finishes the forms of a rendered page. Its text is escaped, so every tag here is a template's own.
import Handlebars from 'handlebars';
import { STAMP } from './stamp.js';

const { escapeExpression: escaped } = Handlebars;

const POSTING_FORM = /(<form\b[^>]*\bmethod="post"[^>]*>)([^]*?)<\/form>/g;
const CONTROL = /<input\b[^>]*>|<(textarea|select)\b[^>]*>[^]*?<\/\1>/g;

/** A form that was refused. */
export interface Refused {
  /** Where it was posted, below the session's base. */
  path: string;
  /** Where it was shown. */
  page: string;
  typed: Record<string, string | string[]>;
  untouched: string[];
}

const attribute = (tag: string, name: string): string | undefined =>
  new RegExp(`^[^>]*?\\s${name}="([^"]*)"`).exec(tag)?.[1];

/** Leaves alone a form that goes to the LMS. */
export function stampForms(html: string, stamp: string): string {
  const field = `<input type="hidden" name="${STAMP}" value="${escaped(stamp)}">`;
  return html.replace(POSTING_FORM, (form, tag: string, content: string) =>
    (attribute(tag, 'action') ?? '/').startsWith('/') ? `${tag}${content}${field}</form>` : form,
  );
}

const flagged = (tag: string, flag: string, on: boolean): string =>
  tag
    .replace(new RegExp(`\\s${flag}(?=[\\s>](?:[^"]*"[^"]*")*[^"]*$)`), '')
    .replace(/>$/, on ? ` ${flag}>` : '>');

/** `values` are those sent under the control's name. One that holds text uses up the first. */
function filled(control: string, values: string[]): string {
  const chosen = (tag: string): boolean => values.includes(attribute(tag, 'value') ?? 'on');
  if (control.startsWith('<select'))
    return control.replace(/<option\b[^>]*>/g, (tag) => flagged(tag, 'selected', chosen(tag)));
  const type = attribute(control, 'type') ?? '';
  if (['checkbox', 'radio'].includes(type)) return flagged(control, 'checked', chosen(control));
  const value = values.shift();
  if (value === undefined || ['hidden', 'file', 'password'].includes(type)) return control;
  if (control.startsWith('<textarea'))
    return control.replace(/>[^]*/, () => `>${value}</textarea>`);
  return control.replace(/\svalue="[^"]*"/, '').replace(/>$/, () => ` value="${value}">`);
}

/** Puts what was typed back in its form, and opens the fold that the form is in. */
export function refillForm(html: string, { path, typed, untouched }: Refused): string {
  const form = [...html.matchAll(POSTING_FORM)].find(([whole]) =>
    [...whole.matchAll(/action="([^"?]*)/g)].some(([, action]) => action!.endsWith(path)),
  );
  if (form === undefined) return html;
  const sent = new Map(
    Object.entries(typed).map(([name, value]) => [name, [value].flat().map(escaped)]),
  );
  const refilled = form[0].replace(CONTROL, (control) => {
    const name = attribute(control, 'name');
    return !name || untouched.includes(name) ? control : filled(control, sent.get(name) ?? []);
  });
  const before = html
    .slice(0, form.index)
    .replace(/<details\b[^>]*>(?![^]*?<\/details>)/g, (tag) => flagged(tag, 'open', true));
  return before + refilled + html.slice(form.index + form[0].length);
}
