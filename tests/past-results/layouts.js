// One class's answers as the rows of each layout. `chosen[student][item]` is a letter, '' if it
// was left blank, or null if it was not shown; `keys[item]` is the right letter.
const LETTERS = [...'ABCDE'];
const MONTHS = ['January', 'February', 'March'];

const idOf = (student) => String(student + 1).padStart(6, '0');
const nameOf = (student) => `Zoë Núñez-${'abcdefghij'[student % 10]}`;
const markOf = (letter, key) => Number(letter === key);
const itemsOf = (keys) => keys.map((_, item) => `Q${item + 1}`);
const totalOf = (row, keys) => row.filter((letter, item) => letter === keys[item]).length;

function* long({ chosen, keys }) {
  yield ['student', 'item', 'correct'];
  for (const [student, row] of chosen.entries()) {
    for (const [item, letter] of row.entries())
      if (letter !== null) yield [idOf(student), `Q${item + 1}`, markOf(letter, keys[item])];
  }
}

function* scores({ chosen, keys }) {
  yield ['Student ID', 'Name', ...itemsOf(keys), 'Total'];
  for (const [student, row] of chosen.entries()) {
    const marks = row.map((letter, item) => (letter === null ? '' : markOf(letter, keys[item])));
    yield [idOf(student), nameOf(student), ...marks, totalOf(row, keys)];
  }
  yield ['', 'Average', ...keys.map(() => 0.5), keys.length / 2];
}

function* lettered({ chosen, keys }) {
  yield ['Student ID', 'Name', ...itemsOf(keys)];
  yield ['Key', '', ...keys];
  for (const [student, row] of chosen.entries())
    yield [idOf(student), nameOf(student), ...row.map((letter) => letter ?? 'NA')];
}

function* canvas({ chosen, keys }) {
  const questions = keys.flatMap((_, item) => [`${item + 101}: Which is\nnumber ${item}?`, '2.0']);
  const leading = ['name', 'id', 'section', 'section_id', 'submitted', 'attempt'];
  yield [...leading, ...questions, 'n correct', 'n incorrect', 'score'];
  for (const [student, row] of chosen.entries()) {
    const pairs = row.flatMap((letter, item) =>
      letter === null ? ['', ''] : [letter && `Rock ${letter}`, 2 * markOf(letter, keys[item])],
    );
    const right = totalOf(row, keys);
    const who = [nameOf(student), student + 1, 'Lab 1', 7, '2026-03-01 10:00:00 UTC', 1];
    yield [...who, ...pairs, right, keys.length - right, 2 * right];
  }
}

const MOODLE = ['Last name', 'First name', 'Email address', 'Status', 'Started', 'Completed'];

function moodleStart(student, row, keys) {
  const time = `${1 + (student % 28)} ${MONTHS[student % 3]} 2026  9:05 AM`;
  const who = [...nameOf(student).split(' ').reverse(), `${idOf(student)}@example.edu`];
  return [...who, 'Finished', time, time, '20 secs', totalOf(row, keys)];
}

function* moodleGrades({ chosen, keys }) {
  const questions = keys.map((_, item) => `Q. ${item + 1} /1.00`);
  yield [...MOODLE, 'Duration', `Grade/${keys.length}.00`, ...questions];
  for (const [student, row] of chosen.entries()) {
    const marks = row.map((letter, item) => (letter ? markOf(letter, keys[item]) : '-'));
    yield [...moodleStart(student, row, keys), ...marks];
  }
  yield ['Overall average', '', '', '', '', '', '', 1.5, ...keys.map(() => 0.5)];
}

function* moodleResponses({ chosen, keys }) {
  const parts = ['Question', 'Response', 'Right answer'];
  const questions = keys.flatMap((_, item) => parts.map((part) => `${part} ${item + 1}`));
  yield [...MOODLE, 'Duration', `Grade/${keys.length}.00`, ...questions];
  for (const [student, row] of chosen.entries()) {
    const cells = row.flatMap((letter, item) => {
      const order = LETTERS.map((_, at) => LETTERS[(at + student + item) % LETTERS.length]);
      return [`Pick ${item}: ${order.join('; ')}`, letter || '-', keys[item]];
    });
    yield [...moodleStart(student, row, keys), ...cells];
  }
}

export const LAYOUTS = { long, scores, lettered, canvas, moodleGrades, moodleResponses };
