import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { needsShared, sharedPath } from '../support/shared.js';
import { read } from './saved.js';

const lines = (...rows) => rows.join('\n');
const optionsOf = ({ items }, id) => [
  [...items.get(id).options.values()].sort(),
  items.get(id).key,
];

async function refuses(cases) {
  for (const [content, message, key] of cases)
    await assert.rejects(read(content, { key }), { name: 'Problem', message });
}

const CANVAS = lines(
  'name,id,section,section_id,submitted,attempt,11: Pick one,1.0,12: Tick both,2.0,13: Your name?,0.0,14: From a group,1.0,n correct,n incorrect,score',
  'Ann Lee,1,A,7,2026-03-02 10:00:00 UTC,2,Aa,1.0,"x,y",2.0,Ann,0.0,,,2,1,3.0',
  'Ann Lee,2,A,7,2026-03-01 11:00:00 UTC,1,Aa,1.0,x,1.0,Ann,0.0,,0.0,1,3,2.0',
  'Ann Lee,1,A,7,2026-03-01 10:00:00 UTC,1,AA,0.0,"x,y",2.0,Ann,0.0,,,1,2,2.0',
  ',,,,2026-03-01 09:00:00 UTC,1,aa,0.0,z,0.0,,0.0,yes,1.0,1,3,1.0',
  'Bo Chan,3,A,7,2026-03-01 08:00:00 UTC,1,,0.0,,0.0,,0.0,,,0,3,0.0',
);

test('Canvas: first attempts by id, with blanks wrong, groups missing and part marks stated', async () => {
  const file = await read(CANVAS);
  assert.deepEqual(file.marks, { 1: '11- 12+', 2: '11+ 12- 14-', 'Row 5': '11- 12- 14+' });
  assert.deepEqual(file.leftOut, [
    'row 6: no question was answered',
    'question Q3: it carries no marks',
    'attempt 2: only a student’s first finished attempt counts',
  ]);
  assert.match(file.rules.join(), /1 blank answer as omitted.*the part marks of 1 answer \(Q2\)/);
  assert.deepEqual(optionsOf(file, '11'), [['AA', 'Aa', 'aa'], 'Aa']);
  assert.equal((await read(CANVAS, { superscore: true })).marks[1], '11- 12+ | 11+ 12+');
  const translated = CANVAS.replace(
    /^.*attempt/,
    'nombre,identificador,sección,sección_id,enviado,intento',
  );
  assert.deepEqual((await read(translated)).marks, file.marks);
});

const moodle = (headings, ...rows) =>
  lines(
    `Last name,First name,Email address,Status,Started,Completed,Duration,Grade/10.00,${headings}`,
    ...rows,
  );
const by = (email, started, rest, state = 'Finished') =>
  `Lee,Ann,${email},${state},${started},-,1 min,${rest}`;
const NOON = '1 March 2026  12:30 PM';

const GRADES = moodle(
  'Q. 1 /3.33,Q. 2b /3.33,Q. 3 /3.33',
  by('a@x', '1 March 2026  1:00 PM', 'Not yet graded,3.33,3.33,Requires grading'),
  by('a@x', NOON, 'Not yet graded,-,3.33,Requires grading'),
  by('b@x', '28 February 2026  9:00 AM', '-,3.33,-,-', 'Never submitted'),
  by('b@x', NOON, 'Not yet graded,3.33,-1.11,Requires grading'),
  by('c@x', '-', '-,-,-,-', '-'),
  'Overall average,,,,,,,5.00,2.22,1.85,0.00',
);

test('Moodle’s grades: the first finished attempt by its date, in any language', async () => {
  const file = await read(GRADES);
  assert.deepEqual(file.marks, { 'a@x': 'Q1- Q2b+', 'b@x': 'Q1+ Q2b-' });
  assert.deepEqual(file.leftOut, [
    'row 4: the attempt was not finished',
    'row 6: the student made no attempt',
    'row 7: a summary, not a student',
    'question Q3: its answers are not graded yet',
    'attempt 2: only a student’s first finished attempt counts',
  ]);
  const german = GRADES.replace(
    /^.*Grade/,
    'Nachname,Vorname,E-Mail-Adresse,Status,Begonnen,Beendet,Dauer,Bewertung',
  )
    .replaceAll('Q. ', 'F ')
    .replaceAll(' March', '. März')
    .replace('Never submitted', 'Nie abgegeben')
    .replace('Overall average', 'Gesamtdurchschnitt');
  assert.deepEqual((await read(german)).marks, file.marks);
});

test('dates that a spreadsheet rewrote are read if the file shows their order', async () => {
  const retake = [by('a@x', '02/01/2026 09:00', '0,0'), by('a@x', '01/02/2026 09:00', '10,10')];
  const file = (...more) => moodle('Q. 1 /10', ...retake, ...more);
  assert.equal((await read(file(by('b@x', '25/01/2026 09:00', '0,0')))).marks['a@x'], 'Q1-');
  assert.equal((await read(file(by('b@x', '01/25/2026 09:00', '0,0')))).marks['a@x'], 'Q1+');
  await refuses([
    [file(), /row 3: its date "01\/02\/2026 09:00" could have the day or the month first/],
  ]);
});

const triples = (count) =>
  Array.from(
    { length: count },
    (_, at) => `Question ${at + 1},Response ${at + 1},Right answer ${at + 1}`,
  ).join();

test('Moodle’s responses: random questions are told apart, however options were shuffled', async () => {
  const file = await read(
    moodle(
      triples(4),
      by(
        'a@x',
        NOON,
        '5,Ratio?: 1: 2; 2: 1,1: 2,1: 2,Ice?: hard; soft,soft,hard,Pi?,3.141,3.14,Discuss.,Rocks,-',
      ),
      by(
        'b@x',
        NOON,
        '5,Salt?: wet; dry,dry,dry,Ratio?: 2: 1; 1: 2,-,1: 2,Pi?,3,3.14,Discuss.,Ice,-',
      ),
    ),
  );
  assert.deepEqual(file.marks, { 'a@x': 'Q1a+ Q2-', 'b@x': 'Q1b+ Q1a-' });
  assert.deepEqual(
    [...file.items.values()].map(({ stem }) => stem),
    ['Ratio?', 'Ice?', 'Salt?'],
  );
  assert.deepEqual(optionsOf(file, 'Q2'), [['hard', 'soft'], 'hard']);
  assert.match(file.leftOut.join(), /Q3: Moodle may accept answers other.*Q4: no right answer/);
});

test('without their text, typed answers are judged only where the grades agree', async () => {
  const file = (grade) =>
    moodle(
      'Response 1,Right answer 1,Response 2,Right answer 2',
      by('a@x', NOON, `${grade},paris,Paris,x; y,x; y`),
      by('b@x', NOON, '10,Paris,Paris,y; x,y; x'),
    );
  assert.deepEqual((await read(file(5))).marks, { 'a@x': 'Q1- Q2+', 'b@x': 'Q1+ Q2+' });
  assert.deepEqual((await read(file(10))).marks, { 'a@x': 'Q2+', 'b@x': 'Q2+' });
  const bare = moodle(
    'Response 1,Response 2',
    by('a@x', NOON, '5,True,basalt'),
    by('b@x', NOON, '0,False,-'),
  );
  const { marks } = await read(bare, { key: 'question,key\n1,TRUE\n2,shale' });
  assert.deepEqual(marks, { 'a@x': 'Q1+ Q2-', 'b@x': 'Q1- Q2-' });
  await refuses([
    [bare, /not which answers are right/],
    [moodle('Feedback', by('a@x', NOON, '5,Good')), /Marks for each question/],
    [GRADES, /has its marks already/, 'item,key\n1,A'],
    [GRADES.replaceAll(/[a-c]@x/g, ''), /row 3: it has the same name as row 2/],
  ]);
});

test('a sheet of marks: namesakes, full marks, totals and notes', async () => {
  const file = await read(
    lines(
      'Name,Section,Q1,Q2 (4 points),Q3,Essay,Tutor,Total /19',
      'Points possible,,,,,10,,19',
      'Ann Lee,1,1,4,5,7,Dr Roy,17',
      'Ann Lee,2,0,2,,8,Dr Roy,10',
      'Max,2,-,4,0,10,Dr Roy,14',
      'Bo Chan,1,,,,,,',
      'Mean,,0.33,3.33,2.5,8.3,,13.7',
    ),
  );
  assert.deepEqual(file.marks, {
    'Ann Lee (1)': 'Q1- Q2- Essay-',
    'Ann Lee (2)': 'Q1+ Q2+ Q3+ Essay-',
    Max: 'Q1- Q2+ Q3- Essay+',
  });
  assert.deepEqual(
    file.leftOut.map((line) => line.split(':')[0]),
    ['column Section,Total /19', 'row 7', 'row 6', 'question Tutor'],
  );
  assert.match(file.rules.join(), /2 rows share a name with another/);
  const aside = await read('id,Repeating,Q1,Q2,Q3\n1,0,1,0,1');
  assert.deepEqual(aside.marks, { 1: 'Q1+ Q2- Q3+' });
  const fromR = '"","Item.1","Item.2","Item.3"\n"1",1,0,NA\n"2",0,1,1';
  assert.deepEqual((await read(fromR)).marks, {
    1: 'Item.1+ Item.2-',
    2: 'Item.1- Item.2+ Item.3+',
  });
});

test('a sheet of choices takes its key from a row, or from a file in either direction', async () => {
  const sheet = lines('id,Q1,Q2,Q3', '007,a,AB,C', '7,B,,NA');
  const expected = { '007': 'Q1+ Q2- Q3+', 7: 'Q1- Q2-' };
  assert.deepEqual((await read(`${sheet}\nAnswer key,A,B,C`)).marks, expected);
  for (const key of ['Question;Answer\n01;A\n02;b\n03;C', 'q1,q2,q3\nA,B,C'])
    assert.deepEqual((await read(sheet, { key })).marks, expected);
});

test('a sheet that could be read two ways is refused with its row and the cause', async () => {
  await refuses([
    ['id,Q1,Q2\n1,1,0\n2,0,1\n1,1,1', /row 4: it has the same student as row 2/],
    [
      'id,Q1,Q2\n1,1,0\n2,3,1\n3,2,0',
      /row 3: 3 under "Q1" could be marks or the number of an option/,
    ],
    ['id,Q1,Q2\n1,T,B\n2,F,A', /row 2: "B" under "Q2" is not a mark/],
    ['id,Q1,Q2\n1,1,0\n2,-9,1', /row 3: -9 is outside the marks/],
    ['id,Q1,Q2\n1,1,\n2,,1', /row 3: no answer is marked wrong/],
    ['id,Q1,Q2\nKey,A,B\n1,A,\n2,,B', /row 3: an empty cell could be omitted or not shown/],
    ['id,Q1,Q2\nKey,A,B\nKey,B,B\n1,A,B', /row 3: "Q1" has the key "B" here and "A" above/],
    ['id,Q1,Q2\nKey,A or B,B\n1,A,B\n2,B,B', /its key is "A or B"/],
    ['id,Q1,Q2\n1,1,0\n2,0,1', /holds marks of 1 and 0, not choices/, 'item,key\nQ1,1\nQ2,3'],
    ['id,Q1,Q2\n1,1,0\n,0,1', /row 3: its student is empty/],
    ['id,Q1,Q2\n1,1,0\n2,0', /row 3: it ends before the "Q2" column/],
    ['id,Q1,Q1\n1,1,0', /row 1: two columns are headed "Q1"/],
    ['Name,Ann,Bo\nQ1,1,0\nQ2,0,1', /has a row for each question/],
    ['id,Q1,Q2\nAverage,0.5,0.5', /no responses to analyse\. Left out 1 row \(2\): a summary/],
  ]);
});

test('the shared Moodle files', needsShared('questions/responses'), async () => {
  const shared = (name) => readFileSync(sharedPath(`questions/responses/moodle-${name}.csv`));
  const { marks, items, attempts } = await read(shared('grades_report'));
  assert.deepEqual([Object.keys(marks).length, items.size, attempts], [272, 9, 420]);
  await refuses([[shared('responses-essay'), /Essays have no right answer/]]);
});
