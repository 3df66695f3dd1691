import assert from 'node:assert/strict';
import { once } from 'node:events';
import { get } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { draftQuiz } from '../support/quiz.js';
import { cookieHeaderFor } from '../support/same-browser.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const quiz = await draftQuiz(await stack.addLms('moodle'));

async function receive(accepted) {
  const url = `${quiz.base}/quizzes/${quiz.id}`;
  const headers = { ...cookieHeaderFor(url), ...(accepted && { 'accept-encoding': accepted }) };
  const [reply] = await once(get(url, { headers }), 'response');
  return { headers: reply.headers, body: await buffer(reply) };
}

for (const [accepted, encoding, decode] of [
  ['gzip, deflate, br', 'br', brotliDecompressSync],
  ['gzip, br;q=0', 'gzip', gunzipSync],
  ['deflate', undefined, (body) => body],
  [undefined, undefined, (body) => body],
]) {
  test(`a long page goes as ${encoding ?? 'it is'} to one who accepts ${accepted ?? 'no encoding'}`, async () => {
    const { headers, body } = await receive(accepted);
    const html = decode(body).toString();
    assert.equal(headers['content-encoding'], encoding);
    assert.equal(headers['content-type'], 'text/html; charset=utf-8');
    assert.match(html, /Question number 4\?.*<\/html>/s);
    assert.equal(body.length < html.length / 4, encoding !== undefined);
  });
}
