import { CookieJar } from 'tough-cookie';
import { formValues, parseHtml, textIn, type Document, type Element } from './html.js';

const MAX_HOPS = 20;
const TIMEOUT_MS = 120_000;

interface Visit {
  url: string;
  /** Makes the request a POST. */
  body?: URLSearchParams;
  /** The origin of the page that it is sent from. */
  origin?: string;
}

export class Page {
  private parsed?: Document;

  constructor(
    readonly browser: Browser,
    readonly url: string,
    readonly status: number,
    readonly headers: Headers,
    readonly html: string,
  ) {}

  get document(): Document {
    return (this.parsed ??= parseHtml(this.html));
  }

  get text(): string {
    return textIn(this.document.body);
  }

  private find(selector: string): Element {
    const element = this.document.querySelector(selector);
    if (element) return element;
    throw new Error(
      `No ${selector} on this page (status ${this.status}): ${this.text.slice(0, 400)}`,
    );
  }

  /** Opens a link, or a frame as if it were the whole window. */
  async follow(selector: string): Promise<Page> {
    const link = this.find(selector);
    const address = link.getAttribute('href') ?? link.getAttribute('src') ?? '';
    return this.browser.open(new URL(address, this.url).href);
  }

  /** Submits a form, or presses a button in one, after setting some of its fields. */
  async submit(selector: string, values: Record<string, string | string[]> = {}): Promise<Page> {
    return this.browser.go(this.submission(this.find(selector), values));
  }

  submission(element: Element, values: Record<string, string | string[]> = {}): Visit {
    const button = element.localName === 'form' ? undefined : element;
    const owner = button?.getAttribute('form');
    const form = owner ? this.find(`[id="${owner}"]`) : (element.closest('form') ?? element);
    const body = formValues(form, button);
    for (const [name, value] of Object.entries(values)) {
      body.delete(name);
      for (const one of [value].flat()) body.append(name, one);
    }
    const action = button?.getAttribute('formaction') ?? form.getAttribute('action') ?? '';
    const url = new URL(action, this.url);
    if (form.getAttribute('method')?.toLowerCase() === 'post') {
      return { url: url.href, body, origin: new URL(this.url).origin };
    }
    url.search = String(body);
    return { url: url.href };
  }

  /** The form that a script would submit as soon as the page loads. */
  get autoForm(): Element | undefined {
    const marks = 'form[data-auto-submit], form [name="id_token"], form [name="JWT"]';
    return this.document.querySelector(marks)?.closest('form') ?? undefined;
  }
}

/** A browser without scripts: it keeps cookies, follows redirects and posts LTI's own forms. */
export class Browser {
  private readonly jar?: CookieJar;

  constructor({ cookies = true } = {}) {
    if (cookies) this.jar = new CookieJar();
  }

  open(url: string): Promise<Page> {
    return this.go({ url });
  }

  /** Travels until a page waits for a person, or `stopAt` accepts one. */
  async go(first: Visit, stopAt?: (page: Page) => boolean): Promise<Page> {
    let visit = first;
    for (let hop = 0; hop < MAX_HOPS; hop++) {
      const page = await this.request(visit);
      const location = page.status >= 300 && page.status < 400 && page.headers.get('location');
      if (location) {
        visit = { ...(page.status >= 307 && visit), url: new URL(location, page.url).href };
        continue;
      }
      const form = page.headers.get('content-type')?.includes('html') && page.autoForm;
      if (!form || stopAt?.(page)) return page;
      visit = page.submission(form);
    }
    throw new Error(`More than ${MAX_HOPS} redirects from ${first.url}.`);
  }

  private async request({ url, body, origin }: Visit): Promise<Page> {
    const cookie = await this.jar?.getCookieString(url);
    const response = await fetch(url, {
      method: body ? 'POST' : 'GET',
      body,
      headers: {
        accept: 'text/html,*/*;q=0.8',
        cookie: cookie ?? '',
        ...(origin && { origin }),
      },
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    for (const header of response.headers.getSetCookie()) {
      await this.jar?.setCookie(header, url, { ignoreError: true });
    }
    return new Page(this, url, response.status, response.headers, await response.text());
  }
}
