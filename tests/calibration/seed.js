// Stores simulated classes as the product would have: courses, quizzes, items and attempts.
import { DEFAULT_SETTINGS, FIRST_SECTION } from '#itemwise/domain/quiz';
import { derivedId, newId } from '#itemwise/plumbing/ids';
import { Attempts } from '#itemwise/store/attempts';
import { Courses } from '#itemwise/store/courses';
import { ItemVersions } from '#itemwise/store/items';
import { Quizzes } from '#itemwise/store/quizzes';

const LONG_AGO = new Date('2020-01-01');

export const wordingOf = (item) => derivedId('wording', item);
export const personOf = (student) => derivedId('person', student);
/** Option 0 is each item's key. */
export const optionOf = (item, position) => `${wordingOf(item).slice(1)}${position}`;
const itemIdOf = (item) => wordingOf(item).replace(/^./, 'i');

/** Each sitting of a simulation as `{ quiz, items, rows: [{ student, options }] }`. */
export function* sittingsOf({ responses, quizzes }) {
  let at = 0;
  for (const { quiz, students, items } of quizzes) {
    const rows = students.map((student) => ({
      student,
      options: items.map((item) => (responses.correct[at++] ? 0 : 1 + ((student + item) % 3))),
    }));
    yield { quiz, items, rows };
  }
}

export const quizIdOf = ({ institutionId, courseId }, quiz) =>
  derivedId('quiz', institutionId, courseId, quiz);

/** Adds a quiz and its attempts to a course, and makes the course if it is new. */
export async function storeSitting(course, sitting) {
  const { quiz, items } = sitting;
  await Courses.collection.updateOne(
    course,
    { $set: { title: course.courseId } },
    { upsert: true },
  );
  await Quizzes.create({
    ...course,
    id: quizIdOf(course, quiz),
    title: quiz,
    entries: items.map((item) => ({
      itemId: itemIdOf(item),
      version: 1,
      approved: true,
      sectionId: FIRST_SECTION.id,
      points: 1,
    })),
    sections: [FIRST_SECTION],
    settings: DEFAULT_SETTINGS,
    regrades: [],
    allowances: [],
    publishedAt: LONG_AGO,
    createdAt: LONG_AGO,
  });
  await ItemVersions.collection.insertMany(
    items.map((item) => ({
      ...course,
      ...versionOf(item),
      stem: `Simulated question ${item}`,
      stimulus: null,
      body: { options: optionsOf(item).map((id, at) => ({ id, text: `Option ${at}` })) },
      explainedKey: versionOf(item).key,
      feedback: { explanation: '', rationales: {} },
      source: null,
      author: { kind: 'definitions' },
    })),
  );
  await storeAttempts(course, sitting);
}

/** An option of null is left blank, and a row's `credits` are marks given by hand. `changes` replaces fields of every attempt. */
export async function storeAttempts(course, { quiz, items, rows }, changes = {}) {
  const quizId = quizIdOf(course, quiz);
  const shown = items.map((item) => ({ ...versionOf(item), order: optionsOf(item) }));
  const attempts = rows.map(({ student, options, credits = [] }) => {
    const choices = shown.flatMap(({ itemId, order }, at) =>
      options[at] === null ? [] : { itemId, response: order[options[at]], answeredAt: 0 },
    );
    return {
      ...course,
      id: newId(),
      quizId,
      linkId: quizId,
      personId: personOf(student),
      number: 1,
      shown,
      marks: credits.map((credit, at) => ({ itemId: shown[at].itemId, answeredAt: 0, credit })),
      answers: Object.fromEntries(choices.map((choice) => [choice.itemId, choice])),
      history: choices,
      startedAt: LONG_AGO,
      submittedAt: LONG_AGO,
      ...changes,
    };
  });
  await Attempts.collection.insertMany(attempts);
  await Courses.updateOne(course, { responsesChangedAt: new Date() });
}

const optionsOf = (item) => [0, 1, 2, 3].map((position) => optionOf(item, position));

function versionOf(item) {
  return {
    itemId: itemIdOf(item),
    version: 1,
    wordingId: wordingOf(item),
    kind: 'single',
    key: { accepted: [optionOf(item, 0)] },
    points: 1,
  };
}
