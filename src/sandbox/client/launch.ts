import { decodeJwt, type JWTPayload } from 'jose';
import { flavourOf } from '../flavours.js';
import { resolveLaunch, type LaunchRequest } from '../lti/launch.js';
import type { Site } from '../site.js';
import { Browser, type Page } from './browser.js';

type Options = LaunchRequest & { browser?: Browser };

export interface HeldLaunch {
  /** The tool's address that the LMS is about to post to. */
  action: string;
  fields: Record<string, string>;
  claims?: JWTPayload;
  browser: Browser;
  /** Makes the post, with other fields or from another browser if given. It can be repeated. */
  send(change?: { fields?: Record<string, string>; browser?: Browser }): Promise<Page>;
}

function start(site: Site, options: Options, stopAt?: (page: Page) => boolean): Promise<Page> {
  const { action, fields } = flavourOf(site).loginForm(site, resolveLaunch(site, options));
  const body = new URLSearchParams();
  for (const [name, value] of Object.entries(fields))
    if (value !== undefined) body.set(name, value);
  return (options.browser ?? new Browser()).go({ url: action, body, origin: site.url }, stopAt);
}

/** Performs a whole launch and gives the page that it ends on. */
export const launch = async (site: Site, options: Options): Promise<Page> => start(site, options);

/** Performs a launch up to the LMS's last post. */
export async function holdLaunch(site: Site, options: Options): Promise<HeldLaunch> {
  const isLast = ({ url }: Page): boolean =>
    [...site.origins.values()].includes(new URL(url).origin);
  const page = await start(site, options, isLast);
  if (!page.autoForm) throw new Error(`The login ended with status ${page.status}: ${page.text}`);
  const post = page.submission(page.autoForm);
  const fields = Object.fromEntries(post.body ?? []);
  return {
    action: post.url,
    fields,
    claims: fields.id_token ? decodeJwt(fields.id_token) : undefined,
    browser: page.browser,
    send: ({ fields: sent = fields, browser = page.browser } = {}) =>
      browser.go({ ...post, body: new URLSearchParams(sent) }),
  };
}
