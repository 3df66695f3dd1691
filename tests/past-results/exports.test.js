import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { readFileAnswers } from '#itemwise/workflows/past-results/read-file';
import { csv, read, table, xlsx } from './saved.js';

const CASES = new URL('cases/', import.meta.url);
const lines = (...rows) => rows.join('\n');
const each = (count, write) => Array.from({ length: count }, (_, at) => write(at + 1)).join();

const EXPECTED = {
  'blackboard-results.csv': ['Blackboard results', 4],
  'google-forms-results.csv': ['Google Forms quiz', 4],
  'gradescope-missing-row.csv': ['Gradescope scores', 0],
  'moodle-responses-language.csv': ['Moodle responses report', 4],
  'new-quizzes-results.csv': ['Canvas New Quizzes student analysis', 4],
  'scanner-key-per-question.csv': ['ZipGrade export', 4],
  'windows-1252-results.csv': ['A row for each student', 0],
};

for (const name of readdirSync(CASES).filter((one) => one.endsWith('.csv'))) {
  test(`${name} has six students and four questions, as text and as a workbook`, async () => {
    const bytes = readFileSync(new URL(name, CASES));
    const rows = parse(bytes, { bom: true, relax_column_count: true });
    const typed = rows.map((row) => row.map((cell) => (/^[\d.]+$/.test(cell) ? +cell : cell)));
    for (const saved of [bytes, xlsx(typed), csv([['Week 3'], [], ...rows], { delimiter: ';' })]) {
      const { file } = await readFileAnswers({ responses: table(saved), superscore: false });
      const { layout, withChoices, students, rules, leftOut } = file.understood;
      const right = file.answers.items.map(() => 0);
      file.answers.item.forEach((item, at) => (right[item] += file.answers.correct[at]));
      assert.deepEqual([layout, withChoices], EXPECTED[name]);
      assert.deepEqual([students, right, rules], [6, [4, 3, 4, 3], []]);
      assert.deepEqual(
        leftOut.map(({ reason }) => reason),
        name.startsWith('gradescope') ? ['the student made no attempt'] : [],
      );
    }
  });
}

test('Windows text keeps its names', async () => {
  const { marks } = await read(Buffer.from('Name;Q1;Q2\r\nRen\xe9e O\x92Hara;1;0\r\n', 'latin1'));
  assert.deepEqual(marks, { 'Renée O’Hara': 'Q1+ Q2-' });
});

test('Blackboard: questions go by their text, and a manual score replaces the automatic one', async () => {
  const parts = [
    'Question ID',
    'Question',
    'Answer',
    'Possible Points',
    'Auto Score',
    'Manual Score',
  ];
  const file = await read(
    lines(
      `Username,Last Name,First Name,${each(2, (n) => parts.map((part) => `${part} ${n}`))}`,
      'iv,Vo,Ines,Question ID 1,Acid?,HCl,10,10,,Question ID 2,Base?,Lye,5,0,5',
      'ok,Ko,Omar,Question ID 1,Base?,Salt,5,0,,Question ID 2,Acid?,<Unanswered>,10,0,',
      'ps,Su,Pia,Question ID 1,Acid?,HCl,10,10,,Question ID 2,Why?,Because,5,,',
    ),
  );
  assert.deepEqual(file.marks, { iv: 'Q1a+ Q1b+', ok: 'Q1b- Q1a-', ps: 'Q1a+' });
  assert.deepEqual(file.leftOut, ['question Q2: its answers are not graded yet']);
  assert.match(file.rules.join(), /1 blank answer/);
  const byQuestion = lines(
    `Username,Last Name,First Name,${parts}`,
    'iv,Vo,Ines,7,Acid?,HCl,10,10,',
    'iv,Vo,Ines,8,Base?,Lye,5,0,5',
    'ok,Ko,Omar,7,Acid?,Soap,10,1,',
  );
  assert.deepEqual((await read(byQuestion)).marks, { iv: 'Acid?+ Base?+', ok: 'Acid?-' });
});

test('Google Forms: in French, with questions that carry no marks, a retake and a blank', async () => {
  const parts = (stem) => `${stem},${stem} [Score],${stem} [Commentaires]`;
  const file = await read(
    lines(
      `Horodateur,Nom d'utilisateur,Score total,${['Nom', 'Sel ? [1]', 'Eau ?', 'Eau ?'].map(parts)}`,
      '2026/01/22 3:49:23 PM UTC+1,i@x.fr,4.00 / 4,Ines,-- / 0,,NaCl,2.00 / 2,,H2O,1.00 / 1,,Oui,1.00 / 1,',
      '2026/01/22 9:10:00 AM UTC+1,i@x.fr,2.00 / 4,Ines,-- / 0,,Na,1.00 / 2,,,0.00 / 1,,Oui,1.00 / 1,Bien',
      '2026/01/22 9:12:00 AM UTC+1,o@x.fr,3.00 / 4,Omar,-- / 0,,NaCl,2.00 / 2,,H2O,1.00 / 1,,Bof,-- / 1,',
    ),
  );
  assert.deepEqual(file.marks, { 'i@x.fr': 'Q2- Q3- Q4+', 'o@x.fr': 'Q2+ Q3+' });
  assert.match(file.leftOut.join(), /Q1: it carries no marks.*attempt 2.*answer Q4: not graded/);
});

test('Gradescope: parts of questions, an ungraded answer, and absences in the middle', async () => {
  const file = await read(
    lines(
      'Name,SID,Email,Sections,Total Score,Max Points,Status,Submission ID,Submission Time,1.1 (2.0 pts),1.2: Limit (left) (0.5 pts),2: Pledge (0.0 pts)',
      'Raj Nair,,r@x,,,2.5,Missing',
      'Ines Vo,11,i@x,A,3.0,2.5,Graded,901,2026-03-14 10:00:00 -0500,2.5,0.5,0.0',
      'Uma Roy,14,u@x,,,2.5,Missing,,,,,',
      'Omar Ko,12,o@x,A,0.0,2.5,Ungraded,902,2026-03-14 10:00:00 -0500,0.0,,0.0',
      'Total,37,,,3.0,10.0,,,,2.5,0.5,0.0',
    ),
  );
  assert.deepEqual(file.marks, { 'i@x': '1.1+ 1.2: Limit (left)+', 'o@x': '1.1-' });
  assert.deepEqual(file.leftOut, [
    'row 2,4: the student made no attempt',
    'row 6: a summary, not a student',
    'question Q2: it carries no marks',
    'answer Q1.2: not graded yet',
  ]);
});

test('New Quizzes: full marks are the most earned, and that is said unless they add up', async () => {
  const file = (possible) =>
    lines(
      `Name,ID,Submitted,Attempt,${['Name', 'Answer', 'Third'].map((stem) => `ItemID,ItemType,${stem},EarnedPoints,Status`)},PointsPossible`,
      `Ines,1,2026-03-14,2,51,choice,a,2.5,Graded,52,choice,c,1,Graded,53,essay,Hi,0,Graded,${possible}`,
      `Ines,1,2026-03-13,1,51,choice,b,0,Graded,52,choice,c,1,Graded,53,essay,Yo,0,Graded,${possible}`,
      `Omar,2,2026-03-13,1,51,choice,a,2.5,Graded,52,choice,,0,Graded,,,,,,${possible}`,
    );
  const exact = await read(file(3.5));
  assert.deepEqual(exact.marks, { 1: '51- 52+', 2: '51+ 52-' });
  assert.doesNotMatch(exact.rules.join(), /full marks/);
  const short = await read(file(5));
  assert.equal(short.marks[1], '51- 52+ 53-');
  assert.match(short.rules.join(), /the most that anyone earned/);
});

test('ZipGrade: each version has its own questions, and a double mark is no option', async () => {
  const file = await read(
    lines(
      `FirstName,LastName,StudentID,Possible Points,Key Version,${each(2, (n) => `Stu${n},PriKey${n},Points${n},Mark${n}`)}`,
      'Ines,Vo,1,3,A,B,B,2,C,AB,A,0,X',
      'Omar,Ko,2,3,A,,B,0,X,C,A,0,X',
      'Pia,Su,3,3,B,B,B,1,C,D,D,2,C',
    ),
  );
  assert.deepEqual(file.marks, { 1: 'Q1a+ Q2a-', 2: 'Q1a- Q2a-', 3: 'Q1b+ Q2b+' });
  const { options, key } = file.items.get('Q2a');
  assert.deepEqual([[...options.keys()], key], [['C', 'A'], 'A']);
});

test('Moodle’s responses are read by place in any language, with or without the text', async () => {
  const french = lines(
    'Nom,Prénom,Numéro,Adresse de courriel,État,Commencé le,Terminé,Temps utilisé,"Note/2,00",Réponse 1,Réponse correcte 1,Réponse 2,Réponse correcte 2',
    'Vo,Ines,1,i@x,Terminé,3 avril 2026  10:00,3 avril 2026  10:05,5 min,"2,00",Vrai,Vrai,Sel,Sel',
    'Vo,Ines,1,i@x,Terminé,30 mars 2026  10:00,30 mars 2026  10:05,5 min,"1,00",Faux,Vrai,Sel,Sel',
    'Ko,Omar,2,o@x,En cours,3 avril 2026  10:00,-,-,-,Vrai,Vrai,-,Sel',
  );
  const russian = lines(
    'Фамилия,Имя,Почта,Состояние,Тест начат,Завершено,Время,"Оценка/2,00",Вопрос 1,Ответ 1,Правильный ответ 1,Вопрос 2,Ответ 2,Правильный ответ 2',
    'Во,Инес,i@x,Завершено,3 апреля 2026  10:00,3 апреля 2026  10:05,5 мин,"2,00",Лёд?: да; нет,да,да,Соль?: да; нет,нет,нет',
    'Во,Инес,i@x,Завершено,30 марта 2026  10:00,30 марта 2026  10:05,5 мин,"1,00",Лёд?: нет; да,нет,да,Соль?: да; нет,нет,нет',
  );
  for (const content of [french, russian]) {
    const { marks, rules } = await read(content);
    assert.deepEqual([marks, rules], [{ 'i@x': 'Q1- Q2+' }, []]);
  }
  const byHand = 'Name,ID,Class,Tutor,Group,Year,Total/2,Q1,Q2,Q3\nInes,1,B,Roy,2,9,1,1,0,0';
  assert.deepEqual((await read(byHand)).marks, { 1: 'Q1+ Q2- Q3-' });
});

test('an export that has lost a column is refused', async () => {
  await assert.rejects(
    read('name,id,11: One,1.0,12: Two\nInes,1,a,1,b'),
    /"12: Two" lacks a column/,
  );
});
