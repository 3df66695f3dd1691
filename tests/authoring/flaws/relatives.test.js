import assert from 'node:assert/strict';
import { test } from 'node:test';
import { QuestionSet } from '#itemwise/authoring/flaws/question-set';
import { areRelatives, likenessOf, relationOf } from '#itemwise/authoring/flaws/relatives';
import { newPartId } from '#itemwise/domain/question';
import { questionOf, sampleQuestions } from '../../support/kinds.js';

const stored = (question) =>
  likenessOf({ itemId: newPartId(), wordingId: newPartId(), source: null, ...question });
const related = (one, other) => areRelatives(stored(one), stored(other));

function choice(stem, texts, rest) {
  const options = texts.map((text) => ({ id: newPartId(), text }));
  return questionOf('single', stem, { options }, { accepted: [options[0].id] }, rest);
}
const typed = (stem, text, rest) =>
  questionOf('text', stem, {}, { answers: [{ text, credit: 1 }], exact: false }, rest);

test('a question of each kind is a relative of itself typed again, and of no other sample', () => {
  const [samples, again] = [sampleQuestions(), sampleQuestions()];
  const family = (name) => name.replace('Choice', '');
  for (const [name, one] of Object.entries(samples)) {
    for (const [otherName, other] of Object.entries(again))
      assert.equal(
        related(one, other),
        family(name) === family(otherName),
        `${name}, ${otherName}`,
      );
  }
});

const source = { quote: 'Basalt is a dark volcanic rock, and it covers most of the ocean floor.' };
const basalt = choice('Which dark rock is volcanic?', ['Basalt', 'Marble', 'Shale'], { source });

for (const [name, other, expected] of [
  [
    'other words for the same question',
    choice('Which volcanic rock is dark in colour?', ['Basalt', 'Chalk', 'Slate']),
    true,
  ],
  ['the same question, typed', typed('Name the dark volcanic rock.', 'basalt'), true],
  [
    'the same fact turned round',
    choice('What is basalt?', ['A dark volcanic rock', 'A gas', 'A fossil'], { source }),
    true,
  ],
  [
    'another fact of the same sentence',
    typed('Where does it mostly lie?', 'ocean floor', { source }),
    false,
  ],
  [
    'another question with the same answer',
    typed("What are the Giant's Causeway columns made of?", 'basalt'),
    false,
  ],
]) {
  test(`${name}: ${expected ? 'a relative' : 'no relative'}`, () => {
    assert.deepEqual([related(basalt, other), related(other, basalt)], [expected, expected]);
  });
}

test('a shared opening, other numbers or the answer "true" make no relatives', () => {
  const opening = 'Which of the following is correct?';
  const truth = ['True', 'False'];
  for (const pair of [
    [
      choice(opening, ['Ice floats', 'Lead floats', 'Gold floats']),
      choice(opening, ['Bats fly', 'Cows sing', 'Pigs swim']),
    ],
    [typed('What is the square of 12?', '144'), typed('What is the square of 13?', '169')],
    [
      choice('Granite cools slowly underground.', truth),
      choice('Gabbro cools slowly underground.', truth),
    ],
  ])
    assert.equal(related(...pair), false, pair[0].stem);
});

function matching(pairs) {
  const side = (at) => pairs.map((pair) => ({ id: newPartId(), text: pair[at] }));
  const [prompts, options] = [side(0), side(1)];
  const key = Object.fromEntries(prompts.map(({ id }, at) => [id, [options[at].id]]));
  return questionOf('matching', 'Match each term.', { prompts, options }, { pairs: key });
}

test('a matching question is compared pair by pair, whichever side the term is on', () => {
  const rocks = [
    ['Basalt', 'A dark volcanic rock'],
    ['Chalk', 'A soft white limestone'],
  ];
  const verse = [
    ['Elegy', 'A poem of mourning'],
    ['Ode', 'A poem of praise'],
  ];
  const relation = (other) => relationOf(stored(matching(rocks)), stored(other));
  assert.equal(relation(matching(rocks.toReversed())), 'same');
  assert.equal(relation(matching([rocks[0], verse[0]])), 'relative');
  assert.equal(relation(basalt), 'relative');
  assert.equal(relation(matching(verse)), null);
});

test('the same words under another scenario are another question', () => {
  const under = (text) =>
    choice('Which process shaped it?', ['Erosion', 'Uplift', 'Folding'], {
      stimulus: { id: newPartId(), text },
    });
  assert.equal(related(under('A river gorge.'), under('A river gorge.')), true);
  assert.equal(related(under('A river gorge.'), under('A sea arch.')), false);
});

test('a set tells repeats from relatives, among stored and plain questions alike', async () => {
  const turned = choice('What is basalt?', ['A dark volcanic rock', 'A gas', 'A fossil']);
  const set = await QuestionSet.of([...Object.values(sampleQuestions()), turned]);
  const plain = { stem: basalt.stem, options: ['Shale', 'Basalt', 'Flint'], answer: 1 };
  assert.equal(set.findRepeat(plain), undefined);
  set.add(basalt);
  assert.equal(set.findRepeat(plain), basalt);
  assert.deepEqual(new Set(await set.relativesOf(plain)), new Set([turned, basalt]));
});

test('others get a turn while one question is compared with thousands from one template', async () => {
  const fromTemplate = (at) => ({
    stem: `Which rock lies deepest in the cliff at site s${at}?`,
    options: ['Shale', 'Basalt', 'Flint'],
    answer: 1,
  });
  const bank = Array.from({ length: 20_000 }, (_, at) => fromTemplate(at));
  const set = new QuestionSet(bank, Infinity);
  let hadTurn = false;
  setImmediate(() => (hadTurn = true));
  assert.ok((await set.relativesOf(fromTemplate(19_999))).includes(bank.at(-1)));
  assert.ok(hadTurn);
});
