import { writeQuiz } from '#itemwise/authoring/write-quiz';
import { USUAL_BRIEF } from '#itemwise/domain/brief';
import { asChoice } from '#itemwise/domain/choice-question';
import { seededRandom } from '#itemwise/domain/random';
import { questionsIn, startModelServer } from '../../support/model-server.js';

/** Files of made-up words, so that no two sentences are alike. */
export function madeUpCourse({ files = 6, passages = 8, sentences = 6 } = {}) {
  const random = seededRandom(7);
  const pick = (letters) => letters[Math.floor(random() * letters.length)];
  const word = () => Array.from({ length: 4 }, () => pick('bdfgklmnprtvz') + pick('aiou')).join('');
  const sentence = () => `The ${word()} of a ${word()} turns each ${word()} into ${word()}.`;
  return Array.from({ length: files }, (_, file) => ({
    path: `week-${file + 1}.md`,
    passages: Array.from({ length: passages }, (_, page) => ({
      locator: `page ${page + 1}`,
      text: Array.from({ length: sentences }, sentence).join(' '),
    })),
  }));
}

export const requestFor = (changes = {}) => ({
  ...USUAL_BRIEF,
  courseTitle: 'Made-up studies',
  documents: madeUpCourse(),
  count: 3,
  seed: 1,
  objectives: [],
  like: [],
  avoid: [],
  proven: [],
  existing: [],
  rejected: [],
  ...changes,
});

/** A scripted server that lasts for one test, and `write(request, context, settings)` against it. */
export async function scripted(t, options) {
  const server = await startModelServer(options);
  t.after(server.close);
  return {
    ...server,
    callsTo: (task) => server.calls.filter((call) => call.task === task),
    write: (request, context, settings) =>
      writeQuiz(requestFor(request), { model: { ...server.settings, ...settings }, ...context }),
  };
}

export function memoryJournal() {
  const replies = new Map();
  const journal = {
    replies,
    spent: 0,
    get: async (key) => replies.get(key) ?? null,
    async put(key, reply, { input, output }) {
      replies.set(key, reply);
      journal.spent += input + output;
    },
  };
  return journal;
}

export function keyOf(item) {
  const { options, answer } = asChoice(item);
  return options[answer];
}

/** A script for the writer that changes each draft. */
export const eachDraft = (change) => (reply, call) => ({
  ...reply,
  questions: reply.questions.map((draft) => change(draft, call)),
});

/** A script for the judge. `verdictOn` is given each question's stem. */
export const judging = (verdictOn) => (_, call) => ({
  verdicts: questionsIn(call.prompt).map(({ stem }, at) => ({
    number: at + 1,
    assessment: 'Mend this.',
    verdict: verdictOn(stem),
  })),
});
