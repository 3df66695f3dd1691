// A sample question of each kind. Words and numbers in `SECRETS` stand only in keys.
import { NO_TAGS } from '#itemwise/domain/item';
import { newPartId } from '#itemwise/domain/question';
import { Quizzes } from '#itemwise/store/quizzes';
import { firstVersion } from '#itemwise/workflows/questions/versions';
import { addItems } from '#itemwise/workflows/quizzes/entries';

export const SECRETS = ['1437', '0.037', 'd / t', 'perigee', 'neap', '12.42', 'names both bodies'];

const partsOf = (...texts) => texts.map((text) => ({ id: newPartId(), text }));
const exactly = { amount: 0, relative: false };

/** `rest` replaces any field. */
export const questionOf = (kind, stem, body, key, rest) => ({
  ...{ kind, stimulus: null, stem, body, key, points: 1, keepOrder: false },
  feedback: { explanation: `About the ${kind} question.`, rationales: {} },
  ...rest,
});

/** By kind, with fresh ids each time. `calculatedChoice` is a second calculated one. */
export function sampleQuestions() {
  const causes = partsOf('The moon', 'The wind', 'The rain');
  const bodies = partsOf('Moon', 'Sun', 'Mars', 'Polaris');
  const [word, hours, pick] = partsOf('', '', '').map(({ id }) => id);
  const sizes = partsOf('smaller', 'larger');
  const prompts = partsOf('Flood', 'Ebb');
  const meanings = partsOf('Rising water', 'Falling water', 'Still water');
  const values = partsOf('', '', '');
  const speed = 'A current covers {{d}} m in {{t}} s. What is its speed?';
  const speedKey = {
    variables: [
      { name: 'd', min: 20, max: 90, decimals: 0 },
      { name: 't', min: 2, max: 9, decimals: 1 },
    ],
    constraints: ['d > 3 * t'],
    formula: 'd / t',
    tolerance: { amount: 0.037, relative: true },
    optionFormulas: {},
  };
  const textKey = (text) => ({ answers: [{ text, credit: 1 }], exact: false });
  const numberKey = (value, tolerance) => ({ answers: [{ value, tolerance, credit: 1 }] });
  return {
    single: questionOf(
      'single',
      'What raises the tides?',
      { options: causes },
      { accepted: [causes[0].id] },
    ),
    multiple: questionOf(
      'multiple',
      'Which bodies raise tides that we can measure?',
      { options: bodies },
      { right: [bodies[0].id, bodies[1].id], partCredit: true },
      { points: 2 },
    ),
    numeric: questionOf(
      'numeric',
      'How fast does sound travel in this lake?',
      { unit: 'm/s' },
      numberKey(1437, { amount: 5, relative: false }),
    ),
    calculated: questionOf('calculated', speed, { unit: 'm/s', options: [] }, speedKey),
    calculatedChoice: questionOf(
      'calculated',
      `Choose. ${speed}`,
      { unit: 'm/s', options: values },
      {
        ...speedKey,
        // So that no option is, by chance, a number in `SECRETS`.
        constraints: ['d > 7 * t', 'd < 12 * t'],
        optionFormulas: Object.fromEntries(
          ['d / t', 't / d', 'd * t'].map((formula, at) => [values[at].id, formula]),
        ),
      },
    ),
    text: questionOf(
      'text',
      "What is the nearest point of the moon's orbit called?",
      {},
      textKey('perigee'),
    ),
    blanks: questionOf(
      'blanks',
      'A [[1]] tide has a [[2]] range. High tides come [[3]] hours apart.',
      {
        gaps: [
          { id: word, kind: 'text', options: [] },
          { id: pick, kind: 'single', options: sizes },
          { id: hours, kind: 'numeric', options: [] },
        ],
      },
      {
        gaps: {
          [word]: { kind: 'text', key: textKey('neap'), weight: 1 },
          [pick]: { kind: 'single', key: { accepted: [sizes[0].id] }, weight: 1 },
          [hours]: { kind: 'numeric', key: numberKey(12.42, exactly), weight: 1 },
        },
      },
      { points: 3 },
    ),
    matching: questionOf(
      'matching',
      'Match each term with its meaning.',
      { prompts, options: meanings },
      { pairs: { [prompts[0].id]: [meanings[0].id], [prompts[1].id]: [meanings[1].id] } },
      { points: 2 },
    ),
    essay: questionOf(
      'essay',
      'Explain why spring tides occur.',
      {},
      { guide: 'A good answer names both bodies.' },
      { points: 4 },
    ),
  };
}

/** Adds approved questions to a quiz from `draftQuiz`, and gives the stored items. */
export async function addQuestions(
  { institutionId },
  { id },
  questions = Object.values(sampleQuestions()),
) {
  const details = { source: null, author: { kind: 'built-in' }, tags: NO_TAGS, checks: [] };
  const items = questions.map((question) => firstVersion({ ...question, ...details }, []));
  await addItems(await Quizzes.findOne({ institutionId, id }), items, true);
  return items;
}
