// Drafts about a short text, as an assistant would give them.
export const LECTURE = `# Rivers

A meander grows because the faster water on its outer bank erodes that bank.

Discharge is the width of a channel times its mean depth times the mean speed of the water.

A delta forms where a river drops its load faster than waves and tides can carry it away.

Base level is the lowest height to which a river can cut its bed.
`;

const wrong = (...texts) => texts.map((text) => ({ text, why: `It is not ${text}.` }));

export const DRAFTS = [
  {
    concept: 'Meanders',
    level: 'apply',
    objective: null,
    quote: 'A meander grows because the faster water on its outer bank erodes that bank.',
    scenario: '',
    question:
      'A farmer’s barn stands by a river bend. Where is it most at risk, as the saying "water wins" suggests?',
    explanation: 'Water runs fastest round the outside of a bend, and erodes there.',
    answer: {
      kind: 'single',
      right: 'Outside the bend',
      wrong: wrong('Inside the bend', 'Upstream of the bend', 'Downstream of the bend'),
    },
  },
  {
    concept: 'Discharge',
    level: 'apply',
    objective: null,
    quote: 'Discharge is the width of a channel times its mean depth times the mean speed',
    scenario: '',
    question:
      'A stream is 4 m wide and 2 m deep, and flows at 3 m/s. What is \\(Q\\), its discharge?',
    explanation: 'Multiply them: \\(Q = w \\times d \\times \\nu\\), not \\(\\frac{w}{d}\\).',
    answer: {
      kind: 'single-calculation',
      variables: Object.entries({ w: 4, d: 2, v: 3 }).map(([name, value]) => ({ name, value })),
      formula: 'w * d * v',
      decimals: 0,
      asFractions: false,
      unit: 'm³/s',
      mistakes: ['w * d', 'w * v', 'w + d + v'].map((formula) => ({ formula, why: 'A slip.' })),
    },
  },
  {
    concept: 'Deltas',
    level: 'analyse',
    objective: null,
    quote: 'A delta forms where a river drops its load faster than waves and tides can carry',
    scenario: '',
    question:
      'A new dam traps most of the silt that reached a coast. What happens to the land at the mouth?',
    explanation: 'Waves now remove more than arrives.',
    answer: {
      kind: 'single',
      right: 'It shrinks',
      wrong: wrong('It grows', 'It stays as it is', 'It moves along the coast'),
    },
  },
];

export const replyOf = (questions) =>
  `Sure! Here is {your} quiz:\n\n\`\`\`json\n${JSON.stringify({ questions }, null, 2)}\n\`\`\`\n\nWant {more}?`;
