import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import Handlebars from 'handlebars';
import { DateTime } from 'luxon';
import { KIND_NAMES, type KindName } from '../domain/kinds/index.js';
import { withoutStrayDirection } from '../domain/plain-text.js';
import { stemInList, type Question } from '../domain/question.js';
import { counted, optionLetter } from '../domain/wording.js';
import { refillForm, stampForms, type Refused } from './forms/markup.js';
import { encodeShown, SHOWN, type FormValues } from './forms/stale.js';
import { imageAddress } from './image-address.js';
import { Rows } from './long-lists.js';
import { placeImages, renderMarkdown, renderQuotation, renderWithGaps } from './markdown.js';

export const VIEWS = new URL('../../views/', import.meta.url);

const handlebars = Handlebars.create();
const source = (name: string): string => readFileSync(new URL(`${name}.hbs`, VIEWS), 'utf8');
const templates = new Map<string, Handlebars.TemplateDelegate>();

/** An inline partial exists only while its template runs, so their rows cannot wait. */
const withInlinePartials = new Set<string>();

function compile(name: string): Handlebars.TemplateDelegate {
  if (!templates.has(name)) {
    const text = source(name);
    if (text.includes('{{#*inline')) withInlinePartials.add(name);
    const options = { preventIndent: true, srcName: name };
    templates.set(name, handlebars.compile(text, options));
  }
  return templates.get(name)!;
}

for (const file of readdirSync(new URL('partials/', VIEWS))) {
  const name = basename(file, '.hbs');
  handlebars.registerPartial(name, compile(`partials/${name}`));
}

for (const kind of KIND_NAMES) {
  for (const file of readdirSync(new URL(`kinds/${kind}/`, VIEWS))) {
    const name = `kinds/${kind}/${basename(file, '.hbs')}`;
    handlebars.registerPartial(name, compile(name));
  }
}

interface HelperCall {
  /** A page that is saved as a file has an `imageFolder` beside it, and no `base`. */
  data: { root: { base?: string; imageFolder?: string; timeZone?: string } };
}

export const spellTime = (date: Date, zone: string, clock = 'HH:mm'): string =>
  DateTime.fromJSDate(date, { zone }).toFormat(`d MMM yyyy, ${clock} ZZZZ`, { locale: 'en' });

const formatTime = (date: Date, clock: string, { data }: HelperCall): string =>
  spellTime(date, data.root.timeZone ?? 'UTC', clock);

function withImages(html: string, { data }: HelperCall): Handlebars.SafeString {
  const { base, imageFolder = '' } = data.root;
  return new handlebars.SafeString(
    placeImages(html, (name) => (base ? imageAddress(base, name) : imageFolder + name)),
  );
}

type EachCall = Omit<Handlebars.HelperOptions, 'data'> & {
  data: { rows?: Rows };
  loc: { source: string };
};

const plainEach = handlebars.helpers.each as (list: unknown, call: EachCall) => string;

function each(this: unknown, list: unknown, call: EachCall): string {
  const { rows } = call.data;
  if (!rows || withInlinePartials.has(call.loc.source)) return plainEach.call(this, list, call);
  const fn: EachCall['fn'] = (row, options) => {
    // Handlebars changes `@index` and the like in place.
    const own = { ...options, data: { ...(options?.data as object) } };
    return rows.take(() => call.fn(row, own));
  };
  return plainEach.call(this, list, { ...call, fn });
}

const NUMBERS = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

handlebars.registerHelper({
  each,
  /** `{{url "quizzes" id}}` is a page of the current session. */
  url: (...parts: unknown[]) => {
    const { base } = (parts.pop() as HelperCall).data.root;
    return [base, ...parts.map((part) => encodeURIComponent(String(part)))].join('/');
  },
  /** `{{overwrites values}}` goes in a form whose route calls `refuseIfStale`. */
  overwrites: (values: FormValues) =>
    new handlebars.SafeString(
      `<input type="hidden" name="${SHOWN}" value="${encodeShown(values)}">`,
    ),
  markdown: (text: string, call: HelperCall) => withImages(renderMarkdown(text), call),
  /** `{{markdown (stemInList question)}}` shows no raw placeholder or gap mark. */
  stemInList: (question: Question) => stemInList(question),
  /** `{{> (partialOf kind "answer")}}` is a kind's own partial. */
  partialOf: (kind: KindName, use: string) => `kinds/${kind}/${use}`,
  /** `{{#withGaps stem gaps}}` is the stem's Markdown, with the block in the place of each gap. */
  withGaps: (stem: string, gaps: object[], call: HelperCall & Handlebars.HelperOptions) =>
    withImages(
      renderWithGaps(stem, (at) => call.fn(gaps[at]).trim()),
      call,
    ),
  quotation: (passage: string | null, quote: string, call: HelperCall) =>
    withImages(renderQuotation(passage ?? '', quote), call),
  time: (date: Date, call: HelperCall) => formatTime(date, 'HH:mm', call),
  exactTime: (date: Date, call: HelperCall) => formatTime(date, 'HH:mm:ss', call),
  counted: (count: number, singular: string, plural: unknown) =>
    counted(count, singular, typeof plural === 'string' ? plural : undefined),
  number: (value: number) => NUMBERS.format(value),
  percent: (share: number) => `${Math.round(100 * share)}%`,
  letter: optionLetter,
  ordinal: (index: number) => index + 1,
  eq: (left: unknown, right: unknown) => left === right,
});

/** The text of stylesheets, for a page that is saved as a file. */
export const stylesOf = (...names: string[]): string =>
  names.map((name) => readFileSync(new URL(`assets/${name}.css`, VIEWS), 'utf8')).join('\n');

/** Handlebars compiles a template when it is first called. */
export function compileTemplates(): void {
  for (const file of readdirSync(VIEWS, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.hbs')) continue;
    try {
      compile(file.slice(0, -'.hbs'.length))({});
    } catch {
      // Many cannot be rendered without their inputs, but are compiled by then.
    }
  }
}

/** Renders `views/<name>.hbs`. Everything in `data` is escaped unless the template says otherwise. */
export function renderTemplate(name: string, data: object): string {
  let html = compile(name)(data);
  if (name === 'layout') {
    const { formStamp, refusedForm } = data as { formStamp?: string; refusedForm?: Refused };
    if (refusedForm) html = refillForm(html, refusedForm);
    if (formStamp) html = stampForms(html, formStamp);
  }
  return withoutStrayDirection(html);
}

/** For the content of a page, which must then go into the layout. Others are served meanwhile. */
export function renderInTurns(name: string, data: object): Promise<string> {
  const rows = new Rows();
  return rows.fill(compile(name)(data, { data: { root: data, rows } }));
}
