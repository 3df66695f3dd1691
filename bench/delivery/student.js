import { Pool } from 'undici';
import { parseHtml } from '#itemwise/sandbox/client/html';

/** One tool's addresses, and the connections that its students share, as through a proxy. */
export function toolAt(port, { loginPath, launchPath }) {
  const origin = `http://localhost:${port}`;
  return {
    origin,
    loginPath,
    launchUrl: origin + launchPath,
    pool: new Pool(`http://127.0.0.1:${port}`),
  };
}

const ESSAY = 'The sun and the moon pull along one line, so their tides add up. '.repeat(12);

/** What the page's script would send for a question, with every box filled. */
function answerTo(question) {
  const fields = new Map();
  for (const control of question.querySelectorAll('[name^=kind-], [name^=answer-]')) {
    const chosen = control.querySelector('option:last-child') ?? control;
    fields.set(
      control.getAttribute('name'),
      control.localName === 'textarea' ? ESSAY : chosen.getAttribute('value') || '12,5',
    );
  }
  return [...fields];
}

/** A browser with no more than cookies and redirects. Any status but those expected throws. */
export class Student {
  cookies = new Map();
  saves = 0;

  constructor(tool, platform, launch) {
    Object.assign(this, { tool, platform, launch });
  }

  async visit(path, form) {
    const { statusCode, headers, body } = await this.tool.pool.request({
      path,
      method: form ? 'POST' : 'GET',
      body: form && new URLSearchParams(form).toString(),
      headers: {
        cookie: [...this.cookies.values()].join('; '),
        ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
      },
    });
    const text = await body.text();
    for (const line of [headers['set-cookie'] ?? []].flat()) {
      const [pair] = line.split(';');
      this.cookies.set(pair.split('=')[0], pair);
    }
    if (statusCode >= 400)
      throw new Error(`Status ${statusCode}: ${text.replace(/<[^>]*>|\s+/g, ' ').slice(0, 300)}`);
    if (!headers.location) return { path, text };
    const next = new URL(headers.location, this.tool.origin);
    return next.origin === this.tool.origin ? this.visit(next.pathname + next.search) : { next };
  }

  async logIn() {
    const { issuer, clientId } = this.platform.registration;
    const login = {
      iss: issuer,
      client_id: clientId,
      login_hint: this.launch.student,
      target_link_uri: this.tool.launchUrl,
    };
    this.authentication = (await this.visit(this.tool.loginPath, login)).next.searchParams;
  }

  /** The LMS's part, which no tool is timed on. */
  sign() {
    this.form = this.platform.answer(this.authentication, this.launch);
  }

  async land() {
    this.landing = (await this.visit(new URL(this.tool.launchUrl).pathname, this.form)).path;
  }

  async startAttempt() {
    const { path, text } = await this.visit(this.landing, {});
    // Every attempt has the same fields, and parsing each page would delay the saves being timed.
    this.tool.answers ??= parseHtml(text).querySelectorAll('[data-question]').map(answerTo);
    this.answers = this.tool.answers;
    this.attempt = path;
    this.savePath = `${path}/answer`;
  }

  /** Answers the next question, going round the quiz. */
  async save() {
    const fields = this.answers[this.saves++ % this.answers.length];
    const { text } = await this.visit(this.savePath, [...fields, ['answeredAt', Date.now()]]);
    if (JSON.parse(text).outcome !== 'saved') throw new Error(`Not saved: ${text}`);
  }
}
