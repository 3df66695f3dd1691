// What an instructor types into the editor for a question of each kind.

export const TYPED = {
  single: {
    stem: 'What raises the tides?',
    option: ['The moon', 'The wind', 'Gravity'],
    answer: ['0', '2'],
  },
  multiple: {
    stem: 'Which raise tides?',
    option: ['Moon', 'Sun', 'Mars', 'Polaris'],
    answer: ['0', '1'],
    points: '2',
  },
  numeric: { stem: 'How fast is sound in this lake?', value: '1437', tolerance: '1%', unit: 'm/s' },
  calculated: {
    stem: 'A current covers {{d}} m in {{t}} s. Its speed?',
    variable: ['d', 't'],
    min: ['20', '2'],
    max: ['90', '9'],
    decimals: ['', '1'],
    formula: 'd / t',
    constraints: 'd > 3 * t',
  },
  text: { stem: "The nearest point of the moon's orbit?", accepted: ['perigee', ''] },
  blanks: {
    stem: 'A [[1]] tide has a [[2]] range. Tides come [[3]] hours apart.',
    gapKind: ['text', 'single', 'numeric'],
    gapAnswers: ['neap', 'smaller', '12.4 +- 0.1'],
    gapWrong: ['', 'larger', ''],
    points: '3',
  },
  matching: {
    stem: 'Match each term.',
    prompt: ['Flood', 'Ebb', ''],
    match: ['Rising', 'Falling', 'Still'],
    points: '2',
  },
  essay: { stem: 'Explain spring tides.', guide: 'Names both bodies.', points: '4' },
};

/** Writes a question through the editor, and gives the page that follows. */
export const writeKind = async (quiz, kind, fields) =>
  (await quiz.open(`/items/new?kind=${kind}`)).submit('#item', { ...TYPED[kind], ...fields });

/** Opens the editor on the quiz's question `n`. */
export async function editorOf(quiz, n = 1) {
  const cards = [...(await quiz.open()).document.querySelectorAll('[data-item]')];
  return quiz.open(`/items/${cards[n - 1].getAttribute('data-item')}`);
}

/** The field of an attempt's one question. */
export const answerOf = (attempt, typed) => ({
  [attempt.document.querySelector('[name^=answer-]').getAttribute('name')]: typed,
});
