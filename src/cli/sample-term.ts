// Gives the second sample course a past: five quizzes and some practice, which the simulated class
// sits through the tool's own pages.
import pLimit from 'p-limit';
import type { Item } from '../domain/item.js';
import { PRACTICE } from '../domain/practice/practice.js';
import { messageOf } from '../domain/problem.js';
import { quizUrl } from '../lms/tool.js';
import { derivedId } from '../plumbing/ids.js';
import { answerKey, type AnswerKey } from '../sandbox/client/simulated-answers.js';
import type { Activity, Person } from '../sandbox/world/records.js';
import { storeApprovals } from '../store/approvals.js';
import type { Actor } from '../store/audit.js';
import { findVersion, insertItems, loadVersions } from '../store/items.js';
import { inCourse } from '../store/model.js';
import { objectiveListsOf } from '../store/objectives.js';
import { quizFilter, Quizzes } from '../store/quizzes.js';
import { keyEntry } from '../web/printing/answer-key.js';
import { applyFileTags } from '../workflows/import-export/tags.js';
import { confirmProposed } from '../workflows/objectives/objectives.js';
import { requestOutcomes } from '../workflows/outcomes/refresh.js';
import { setOpen } from '../workflows/practice/settings.js';
import { lineItemTag } from '../workflows/publishing/tags.js';
import { createQuiz } from '../workflows/quizzes/drafts.js';
import { addItems } from '../workflows/quizzes/entries.js';
import type { LocalSandbox } from './local-sandbox.js';
import { readSample } from './sample-quiz.js';

const WEEKS = 5;
const AT_ONCE = 2;

/** By a student's place in the class list: some fall away in the last two weeks, and some stop. */
const falls = (place: number): boolean => place % 15 === 7;
const isAbsent = (place: number, week: number): boolean =>
  (place % 30 === 11 && week >= WEEKS - 1) || (place === 23 && week === WEEKS);
const practiceAnswers = (place: number): number => (place % 4 === 1 ? 4 + (place % 9) : 0);

/** Half of the class has one weak objective. */
function edgeOf(place: number, week: number, objective: number): number {
  if (falls(place)) return week < WEEKS - 1 ? 2 : -2;
  return place % 8 === objective ? -1 : 0.8;
}

interface Term {
  lms: LocalSandbox;
  actor: Actor;
  stop: AbortSignal;
}

interface Questions {
  items: Item[];
  keys: AnswerKey;
  objectiveOf: Map<string, number>;
}

/** Their ids follow from the file, so that a step that was cut short can be taken again. */
async function addQuestions({ actor }: Term, name: string): Promise<Questions> {
  const scope = inCourse(actor);
  const read = (await readSample(`economics-term/${name}.jsonl`)).map(({ given, item }) => ({
    given,
    item: { ...item, itemId: derivedId(scope.courseId, name, String(given.id)) },
  }));
  const items = read.map(({ item }) => item);
  await insertItems(scope, items);
  const stored = await loadVersions(scope, items);
  await storeApprovals(scope, stored);
  await applyFileTags(scope, read, { replacing: true });
  const { proposed } = await objectiveListsOf(scope);
  await confirmProposed(
    scope,
    proposed.map(({ id }) => id),
    proposed,
  );
  const texts = (await objectiveListsOf(scope)).objectives.map(({ text }) => text);
  return {
    items,
    keys: answerKey.parse({ items: stored.map(keyEntry) }),
    objectiveOf: new Map(
      read.map(({ given, item }) => [item.itemId, texts.indexOf(given.objective!)]),
    ),
  };
}

async function addActivity(
  { lms }: Term,
  quizId: string,
  details: { title: string; points?: number; tag?: string },
): Promise<Activity> {
  const { otherCourse: course, instructor } = lms.sample;
  const activity =
    course.activities.find(({ custom }) => custom.quiz_id === quizId) ??
    lms.addActivity(course, {
      ...details,
      url: quizUrl(quizId),
      custom: { quiz_id: quizId },
      resourceId: quizId,
    });
  await lms.launch({ person: instructor, activity });
  return activity;
}

async function eachStudent(
  { lms, stop }: Term,
  act: (person: Person, place: number) => Promise<unknown>,
): Promise<void> {
  await pLimit(AT_ONCE).map(lms.sample.students, (person, place) =>
    stop.aborted ? null : act(person, place),
  );
  stop.throwIfAborted();
}

async function sitWeek(term: Term, week: number): Promise<void> {
  const { lms, actor } = term;
  const { items, keys, objectiveOf } = await addQuestions(term, `week-${week}`);
  const id = derivedId(actor.courseId, `week-${week}`);
  const title = `Week ${week} quiz`;
  const quiz = await createQuiz(actor, title, { id });
  await addItems(quiz, items, true);
  await Quizzes.updateOne(quizFilter(quiz), { publishedAt: new Date() });
  const { points } = quiz.settings;
  const activity = await addActivity(term, id, { title, points, tag: lineItemTag(id) });
  await eachStudent(term, async (person, place) => {
    const edgeOn = (itemId: string): number => edgeOf(place, week, objectiveOf.get(itemId)!);
    if (!isAbsent(place, week)) await lms.sitQuiz({ person, activity, keys, edgeOn });
  });
  await Quizzes.updateOne(quizFilter(quiz), { 'settings.closesAt': new Date() });
}

async function practise(term: Term): Promise<void> {
  const { lms, actor } = term;
  const { keys } = await addQuestions(term, 'practice');
  await setOpen(actor, true);
  const activity = await addActivity(term, PRACTICE, { title: 'Practice' });
  await eachStudent(term, async (person, place) => {
    const count = practiceAnswers(place);
    if (count > 0) await lms.practise({ person, activity, keys }, count);
  });
  await requestOutcomes(actor);
}

/**
 * Goes on from where the last start left off. A course that already had questions is somebody's
 * own, and is left alone. The sandbox's home page shows the progress, and any fault.
 */
export async function sitSampleTerm(lms: LocalSandbox, stop: AbortSignal): Promise<void> {
  const { otherCourse: course, instructor } = lms.sample;
  const term = { lms, actor: lms.instructorIn(course), stop };
  const progress = { done: lms.termProgress()?.done ?? 0, of: WEEKS + 1 };
  if (progress.done === progress.of) return;
  try {
    if (!lms.termProgress() && (await findVersion(inCourse(term.actor)))) return;
    lms.noteTermProgress(progress);
    await lms.launch({ person: instructor, course });
    while (progress.done < progress.of) {
      await (progress.done < WEEKS ? sitWeek(term, progress.done + 1) : practise(term));
      lms.noteTermProgress(Object.assign(progress, { done: progress.done + 1 }));
    }
  } catch (error) {
    if (!stop.aborted) lms.noteTermProgress({ ...progress, fault: messageOf(error) });
  }
}
