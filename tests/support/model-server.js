// A scripted OpenAI-compatible server on loopback. Left to itself it writes fill-the-gap questions
// from whatever material it is sent, keeps them all, and solves them by looking in the material.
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

const SENTENCE_TAIL = 25;
const blanked = ({ word, sentence }) => sentence.replaceAll(word, GAP);

/** Sentences from all over the material, each with a long word of its own, but for those asked. */
function gapsIn(prompt) {
  const asked = ['covered', 'kept', 'dropped', 'turned_down']
    .flatMap((tag) => sectionsOf(prompt, tag))
    .join('\n');
  const taken = new Set();
  return [...new Set(sentences(sectionsOf(prompt, 'material')[0] ?? ''))]
    .filter((text) => /^(?!File: )[^#|[].{40,300}$/.test(text))
    .sort((left, right) => chanceOf(left) - chanceOf(right))
    .flatMap((sentence) => {
      const word = longWords(sentence).find((one) => !taken.has(one));
      taken.add(word);
      return word ? { word, sentence, task: `${word}: ${sentence.slice(0, 80).trim()}` } : [];
    })
    .map((gap) => ({
      ...gap,
      isAsked:
        asked.includes(blanked(gap).slice(-SENTENCE_TAIL)) ||
        `${asked}\n`.includes(`- ${gap.word}\n`),
    }));
}

/** The stem and options of each lettered question in a prompt. */
export const questionsIn = (prompt) =>
  sectionsOf(prompt, 'question').map((text) => {
    const [stem, ...options] = text
      .replace(/^Number \d+\n|\nAnswer with .*$/g, '')
      .split(/\n[A-J]\. /);
    return { stem, options: options.map((option) => option.split('\n')[0]) };
  });

function wrongOptions(prompt, key, taken) {
  const distance = (word) => Math.abs(word.length - key.length) + chanceOf(key + word);
  const byStart = new Map(
    [...longWords(sectionsOf(prompt, 'material')[0] ?? ''), ...SPARE_WORDS]
      .filter((word) => !taken.toLowerCase().includes(word.slice(0, 5)))
      .map((word) => [word.slice(0, 5), word]),
  );
  return [...byStart.values()]
    .map((text) => ({ text, why: `The statement is false of “${text}”.`, far: distance(text) }))
    .sort((left, right) => left.far - right.far)
    .map(({ text, why }) => ({ text, why }));
}

const product = (a, b, variables) => ({
  question: `What is ${a} times ${b}?`,
  answer: { variables, formula: 'a * b', decimals: 0, unit: '', mistakes: [], constraints: [] },
});

/** The kinds that it can write. */
const FORMS = {
  single: (gap, prompt) => ({
    question: `Which word fills the gap? ${blanked(gap)}`,
    answer: { right: gap.word, wrong: wrongOptions(prompt, gap.word, gap.sentence).slice(0, 3) },
  }),
  text: (gap) => ({
    question: `Which word fills the gap? ${blanked(gap)}`,
    answer: { accepted: [gap.word] },
  }),
  numeric({ sentence }) {
    const [a, b] = ['a', 'b'].map((name) => 2 + Math.floor(900 * chanceOf(name + sentence)));
    return product(a, b, [
      { name: 'a', value: a },
      { name: 'b', value: b },
    ]);
  },
};

function draftOn(gap, { prompt, body }) {
  const schema = JSON.stringify(body.response_format);
  const kinds = Object.keys(FORMS).filter((kind) => schema.includes(`["${kind}"]`));
  const pick = (list, salt) => list[Math.floor(chanceOf(salt + gap.sentence) * list.length)];
  const kind = pick(kinds, 'kind') ?? 'single';
  const { question, answer } = FORMS[kind](gap, prompt);
  const objectives = sectionsOf(prompt, 'brief')[0].match(/^\d+(?=\. )/gm) ?? [];
  const onlyLevel = /\(\d+ (\w+)\)/.exec(prompt.split('\n').at(-1))?.[1];
  return {
    concept: gap.word,
    level: gap.level ?? onlyLevel ?? 'apply',
    objective: Number(pick(objectives, 'objective')) || null,
    quote: gap.sentence,
    scenario: '',
    question,
    explanation: `In full: ${gap.sentence}`,
    answer: { kind, ...answer },
  };
}

function answerTo({ stem, options }, material) {
  const [, a, b] = /What is (\d+) times (\d+)\?/.exec(stem) ?? [];
  if (a) return [String(a * b)];
  const fits = (word) => material.includes(stem.replace(/^.*?\? /, '').replaceAll(GAP, word));
  if (options.length === 0) return longWords(material).filter(fits).slice(0, 1);
  return options.flatMap((option, at) => (fits(option) ? 'ABCDEFGHIJ'[at] : [])).slice(0, 1);
}

const REPLIES = {
  write(prompt, call) {
    const gaps = gapsIn(prompt);
    const order = /^Plan (\d+) questions? \(\d+ (?:\w+, \d+ )?(\w+).* the first (\d+) entr/m.exec(
      prompt,
    );
    const planned = gaps.filter(({ isAsked }) => !isAsked).slice(0, Number(order?.[1] ?? 0));
    const plan = planned.map(({ task }) => ({ task: `${task} (${order[2]})`, questions: 1 }));
    const tasks = order
      ? plan.slice(0, Number(order[3])).map(({ task }) => task)
      : sectionsOf(prompt, 'entry');
    const questions = tasks.flatMap((task) => {
      const gap = gaps.find((one) => task.includes(one.task) || task.includes(`"${one.word}"`));
      return gap ? draftOn({ ...gap, level: /recall|apply|analyse/.exec(task)?.[0] }, call) : [];
    });
    return { plan, questions };
  },
  judge: (prompt) => ({
    verdicts: questionsIn(prompt).map((_, at) => ({
      number: at + 1,
      assessment: 'It meets every rule.',
      verdict: 'keep',
    })),
  }),
  solve: (prompt) => ({
    solutions: questionsIn(prompt).map((question, at) => ({
      number: at + 1,
      working: 'The answer completes a sentence of the material.',
      answer: answerTo(question, sectionsOf(prompt, 'material')[0] ?? ''),
      alsoRight: '',
    })),
  }),
  rank: (prompt) => ({
    hardestFirst: questionsIn(prompt)
      .map(({ stem }, at) => ({ number: at + 1, chance: chanceOf(stem) }))
      .sort((left, right) => right.chance - left.chance)
      .map(({ number }) => number),
    hardest: 9,
    easiest: 2,
    clashes: [],
  }),
  outline: () => ({ parts: [] }),
  read_page: () => ({ text: '', figures: [] }),
  objectives: (prompt) => ({
    objectives: [...new Set(longWords(sectionsOf(prompt, 'material')[0]))]
      .slice(0, 4)
      .map((word) => `Explain ${word}`),
  }),
  tag: (prompt) => ({
    tags: sectionsOf(prompt, 'question').map((_, at) => ({ question: at + 1, objective: 1 })),
  }),
  rate: (prompt) => ({
    ratings: sectionsOf(prompt, 'question').map((question, at) => ({
      number: at + 1,
      concept: longWords(question)[0] ?? 'other',
      difficulty: 1 + Math.floor(10 * chanceOf(question)),
    })),
  }),
  distractor(prompt) {
    const [{ stem, options }] = questionsIn(prompt);
    const taken = [stem, ...options, ...sectionsOf(prompt, 'notes')].join(' ');
    const [{ text, why }] = wrongOptions(prompt, options[0], taken);
    return { option: text, whyWrong: why };
  },
};

/**
 * `latency` is milliseconds, or a function of the call. `script` may hold, for each task (write,
 * judge, solve, rank, rate, distractor), `(usualReply, call) => reply`. `intercept(call, response)` may
 * return `{ status, headers, body }` to send instead, or a promise that holds the call up.
 * Gives `env` for a process, `settings` for `writeQuiz`, and the `calls` received so far.
 */
export async function startModelServer({ latency = 0, script = {}, intercept } = {}) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => null);
    if (!body) return;
    const task = body.response_format.json_schema.name;
    const { content } = body.messages.at(-1);
    const [{ text: prompt }, ...parts] = Array.isArray(content) ? content : [{ text: content }];
    const pictures = parts.map(({ image_url }) =>
      Buffer.from(image_url.url.split(',')[1], 'base64'),
    );
    const call = {
      task,
      prompt,
      pictures,
      body,
      headers: request.headers,
      began: performance.now(),
    };
    calls.push(call);
    const answer = (await intercept?.(call, response)) ?? { body: completionFor(call, script) };
    const wait = typeof latency === 'function' ? latency(call) : latency;
    await sleep(Math.max(0, call.began + wait - performance.now()));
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
  const usual = REPLIES[call.task](call.prompt, call);
  const reply = script[call.task]?.(usual, call) ?? usual;
  const content = typeof reply === 'string' ? reply : JSON.stringify(reply);
  call.usage = {
    prompt_tokens: Math.ceil(JSON.stringify(call.body.messages).length / 4),
    completion_tokens: Math.ceil(content.length / 4),
  };
  return { choices: [{ finish_reason: 'stop', message: { content } }], usage: call.usage };
}

/**
 * An `intercept` that keeps a quota of tokens a minute as OpenAI does: it refills steadily, and a
 * call is charged its prompt and its cap on arrival. `minute` is a minute's length in milliseconds.
 */
export function tokenQuota(limit, minute = 60_000) {
  let [left, at] = [limit, performance.now()];
  return (call) => {
    const now = performance.now();
    [left, at] = [Math.min(limit, left + (limit * (now - at)) / minute), now];
    const cost = JSON.stringify(call.body.messages).length / 4 + call.body.max_completion_tokens;
    call.refused = cost > left;
    if (!call.refused) return void (left -= cost);
    const message = cost > limit ? 'Request too large' : 'Rate limit reached';
    const wait = Math.ceil((minute * (cost - left)) / limit);
    return {
      status: 429,
      headers: { 'retry-after-ms': String(wait) },
      body: { error: { message } },
    };
  };
}
