// A scripted OpenAI-compatible server on loopback. Left to itself it writes fill-the-gap questions
// from whatever excerpts it is sent, keeps them all, and solves them by looking in the excerpt.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { sentences } from '#itemwise/materials/words';
import { modelSettings } from '#itemwise/plumbing/model-settings';

const GAP = '_____';
const SPARE_WORDS = ['lantern', 'harbour', 'compass', 'granite', 'orchard', 'thimble', 'saffron'];

/** The contents of each `<tag>` in a prompt. */
export const sectionsOf = (prompt, tag) =>
  Array.from(
    prompt.matchAll(new RegExp(`<${tag}>\\n([^]*?)\\n</${tag}>`, 'g')),
    ([, text]) => text,
  );

/** A number in [0, 1) that depends only on the text. */
export const chanceOf = (text) =>
  createHash('sha256').update(text).digest().readUInt32BE() / 2 ** 32;

const longWords = (text) => text.match(/(?<![\p{L}\\])\p{Ll}{6,}(?!\p{L})/gu) ?? [];

/** The excerpt's commonest long words, each with a sentence of its own. */
function gapsIn(excerpt) {
  const all = longWords(excerpt);
  const uses = (word) => all.filter((other) => other === word).length;
  const unused = new Set(sentences(excerpt).filter((text) => /^[^#|].{40,300}$/.test(text)));
  return [...new Set(all)]
    .sort((left, right) => uses(right) - uses(left))
    .flatMap((word) => {
      const sentence = [...unused].find((text) => longWords(text).includes(word));
      unused.delete(sentence);
      return sentence
        ? { word, sentence, concept: `${word}: ${sentence.slice(0, 60).trim()}` }
        : [];
    });
}

/** The stem and options of the lettered question in a prompt. */
export function questionIn(prompt) {
  const [stem, ...options] = sectionsOf(prompt, 'question')[0].split(/\n[A-J]\. /);
  return { stem, options: options.map((option) => option.split('\n')[0]) };
}

function wrongOptions(prompt, key, taken) {
  const distance = (word) => Math.abs(word.length - key.length);
  return [...new Set([...longWords(sectionsOf(prompt, 'excerpt')[0] ?? ''), ...SPARE_WORDS])]
    .filter((word) => !taken.toLowerCase().includes(word.slice(0, 5)))
    .filter((word, at, all) => all.findIndex((other) => other.startsWith(word.slice(0, 5))) === at)
    .sort((left, right) => distance(left) - distance(right))
    .map((option) => ({ option, whyWrong: `The statement is false of “${option}”.` }));
}

const REPLIES = {
  plan(prompt) {
    const most = Number(/up to (\d+) concepts for each excerpt\.$/.exec(prompt)[1]);
    const lists = sectionsOf(prompt, 'excerpt').map((excerpt, at) => [
      `excerpt${at + 1}`,
      gapsIn(excerpt)
        .slice(0, most)
        .map(({ concept }) => concept),
    ]);
    return Object.fromEntries(lists);
  },
  write(prompt) {
    const gaps = gapsIn(sectionsOf(prompt, 'excerpt')[0]);
    const { word, sentence } =
      gaps.find(({ concept }) => concept === sectionsOf(prompt, 'concept')[0]) ?? gaps[0];
    const wrong = wrongOptions(prompt, word, sentence).slice(0, 3);
    const fields = wrong.flatMap(({ option, whyWrong }, at) => [
      [`wrongOption${at + 1}`, option],
      [`whyWrong${at + 1}`, whyWrong],
    ]);
    return {
      quote: sentence,
      question: `Which word fills the gap? ${sentence.replaceAll(word, GAP)}`,
      rightOption: word,
      whyRight: `In full: ${sentence}`,
      ...Object.fromEntries(fields),
    };
  },
  cite: () => ({ sentence: '1' }),
  judge: () => ({ assessment: 'It meets every rule.', verdict: 'keep' }),
  solve(prompt) {
    const { stem, options } = questionIn(prompt);
    const filled = (option) => stem.replace(/^.*?\? /, '').replaceAll(GAP, option);
    const choice = options.findIndex((option) => prompt.includes(filled(option)));
    return {
      working: 'One option completes a sentence of the excerpt.',
      answer: 'ABCDEFGHIJ'[choice] ?? 'none',
      alsoRight: 'none',
      fitsCourse: true,
      difficulty: 1 + Math.floor(10 * chanceOf(stem)),
    };
  },
  rate: (prompt) => ({
    ratings: sectionsOf(prompt, 'question').map((question, at) => ({
      number: at + 1,
      concept: longWords(question)[0] ?? 'other',
      difficulty: 1 + Math.floor(10 * chanceOf(question)),
    })),
  }),
  distractor(prompt) {
    const { stem, options } = questionIn(prompt);
    const taken = [stem, ...options, ...sectionsOf(prompt, 'notes')].join(' ');
    return wrongOptions(prompt, options[0], taken)[0];
  },
};

/**
 * `latency` is milliseconds, or a function of the call. `script` may hold, for each task (plan,
 * write, cite, judge, solve, rate, distractor), `(usualReply, call) => reply`. `intercept(call, response)` may
 * return `{ status, headers, body }` to send instead, or a promise that holds the call up.
 * Gives `env` for a process, `settings` for `writeQuiz`, and the `calls` received so far.
 */
export async function startModelServer({ latency = 0, script = {}, intercept } = {}) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => null);
    if (!body) return;
    const task = body.response_format.json_schema.name;
    const prompt = body.messages.at(-1).content;
    const call = { task, prompt, body, headers: request.headers, began: performance.now() };
    calls.push(call);
    const wait = sleep(typeof latency === 'function' ? latency(call) : latency);
    const answer = (await intercept?.(call, response)) ?? { body: completionFor(call, script) };
    await wait;
    call.ended = performance.now();
    response.writeHead(answer.status ?? 200, {
      'content-type': 'application/json',
      ...answer.headers,
    });
    response.end(typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = {
    OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
    OPENAI_API_KEY: 'scripted-key',
    OPENAI_MODEL: 'scripted-model',
  };
  const close = () => {
    server.closeAllConnections();
    return new Promise((closed) => server.close(() => closed()));
  };
  return { env, settings: modelSettings(env), calls, close };
}

function completionFor(call, script) {
  const usual = REPLIES[call.task](call.prompt);
  const reply = script[call.task]?.(usual, call) ?? usual;
  const content = typeof reply === 'string' ? reply : JSON.stringify(reply);
  call.usage = {
    prompt_tokens: Math.ceil(JSON.stringify(call.body.messages).length / 4),
    completion_tokens: Math.ceil(content.length / 4),
  };
  return { choices: [{ finish_reason: 'stop', message: { content } }], usage: call.usage };
}
