// Students and an instructor who use the real pages, and try again as people and browsers do.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Materials } from '#itemwise/store/materials';
import { inCourse } from '#itemwise/store/model';
import { Quizzes } from '#itemwise/store/quizzes';
import { eventually } from '../../tests/support/eventually.js';
import { answerFields, all, draftQuiz, publishedQuiz } from '../../tests/support/quiz.js';
import { PATIENCE_MS } from '../../tests/support/replica-set.js';
import { INSTITUTION } from './install.js';

export const QUESTIONS = 10;

// As in src/browser/outbox.ts.
const SAVE_TIMEOUT_MS = 8000;
const RETRY_MS = 1500;

export const until = (holds, ms = PATIENCE_MS) =>
  eventually(async () => assert.ok(await holds()), ms);

export async function persist(step) {
  for (const end = Date.now() + PATIENCE_MS; ; await sleep(RETRY_MS * (1 + Math.random()))) {
    try {
      return await step();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export function shown(page) {
  assert.equal(page.status, 200, page.html.slice(0, 2000));
  return page;
}

export class Student {
  /** Each choice that the server said it had saved, in order. */
  acknowledged = [];
  resent = 0;

  constructor(lms, quiz, person) {
    Object.assign(this, { lms, quiz, person });
  }

  async launch() {
    const { lms, quiz, person } = this;
    return shown(await lms.launch({ person, course: quiz.course, activity: quiz.activity }));
  }

  /** Starts or resumes the attempt. Options are kept by question number and first word. */
  async start(overview) {
    const page = shown(
      overview.document.querySelector('#continue-attempt')
        ? await overview.follow('#continue-attempt')
        : await overview.submit('#start-attempt'),
    );
    this.options = new Map(
      all(page, 'label.option').map((label) => {
        const input = label.querySelector('input');
        const itemId = input.getAttribute('name').replace('answer-', '');
        return [label.textContent.trim(), { itemId, optionId: input.getAttribute('value') }];
      }),
    );
    const form = page.document.querySelector('#attempt');
    this.attemptId = form.getAttribute('data-attempt');
    this.saveUrl = new URL(form.getAttribute('data-save'), page.url);
    this.cookie = await page.browser.jar.getCookieString(page.url);
    this.browser = page.browser;
    // The form goes without its choices, so that it cannot make up for a save that was lost.
    this.submission = { ...page.submission(form), body: new URLSearchParams() };
  }

  /** Chooses an option, such as "right 3", and sends it until it is acknowledged. */
  async choose(word, question) {
    const choice = { ...this.options.get(`${word} ${question}`), chosenAt: Date.now() };
    this.resent--;
    await persist(async () => {
      this.resent++;
      const reply = await fetch(this.saveUrl, {
        method: 'POST',
        headers: { accept: 'application/json', cookie: this.cookie, origin: this.saveUrl.origin },
        body: new URLSearchParams(answerFields(choice.itemId, choice.optionId, choice.chosenAt)),
        signal: AbortSignal.timeout(SAVE_TIMEOUT_MS),
      });
      assert.equal((await reply.json()).outcome, 'saved');
    });
    this.acknowledged.push({ ...choice, word, question });
  }

  async submit() {
    shown(await this.browser.go(this.submission));
  }
}

/** An answer that is more often right for an abler student and an earlier question. */
export function answerOf(ability, question, random) {
  if (random() < 1 / (1 + Math.exp(question / 4 - 2 - 1.5 * ability))) return 'right';
  return ['wrong', 'worse', 'worst'][Math.floor(3 * random())];
}

export async function answerAll(student, random) {
  const ability = 4 * random() - 2;
  for (let question = 1; question <= QUESTIONS; question++)
    await student.choose(answerOf(ability, question, random), question);
}

export async function sitAtOnce(student, random) {
  await student.start(await student.launch());
  await answerAll(student, random);
  await student.submit();
}

/** A new course with a published quiz, an empty draft and a class of new students. */
export async function openCourse(lms, size) {
  const course = lms.addCourse();
  lms.enrol(course, lms.sample.instructor, 'teacher');
  const quiz = await publishedQuiz(lms, { course, questions: QUESTIONS });
  const draft = await draftQuiz(lms, { course, questions: 1 });
  const students = lms.addStudents(course, size).map((person) => new Student(lms, quiz, person));
  const scope = inCourse(await Quizzes.findOne({ institutionId: INSTITUTION, id: quiz.id }));
  return { scope, quiz, draft, students };
}

/** Uploads a sample lecture, and asks for questions on it to be added to the draft. */
export async function requestWriting({ scope, draft }, lecture, count) {
  const upload = basename(lecture);
  const bytes = await readFile(new URL(`../../samples/${lecture}`, import.meta.url));
  const body = new FormData();
  body.append('files', new Blob([bytes]), upload);
  const { browser } = shown(await draft.open());
  shown(await browser.go({ url: `${draft.base}/materials/upload`, body }));
  const { id: material } = await Materials.findOne({ ...scope, upload }).orFail();
  shown(await draft.post('/add', { material, count, topics: '', language: '', instructions: '' }));
}
