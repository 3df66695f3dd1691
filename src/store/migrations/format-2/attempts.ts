// In format 1 an attempt held choices of options, where it now holds answers of any kind.
import { addField, convertEach } from '../conversion.js';

interface OldChoice {
  optionId: string;
  chosenAt: number;
}

interface OldAttempt {
  shown: { keyId: string; optionIds: string[] }[];
  choices: Record<string, OldChoice>;
  history?: OldChoice[];
  lateChoices?: OldChoice[];
}

const asAnswer = ({ optionId, chosenAt, ...kept }: OldChoice): object => ({
  ...kept,
  response: optionId,
  answeredAt: chosenAt,
});

export const attemptConversions = [
  convertEach<OldAttempt>(
    'attempts',
    { answers: { $exists: false } },
    ({ shown, choices, history = [], lateChoices = [], ...kept }) => ({
      ...kept,
      shown: shown.map(({ keyId, optionIds, ...ref }) => ({
        ...ref,
        kind: 'single',
        key: { accepted: [keyId] },
        points: 1,
        order: optionIds,
      })),
      answers: Object.fromEntries(
        Object.entries(choices).map(([itemId, choice]) => [itemId, asAnswer(choice)]),
      ),
      marks: [],
      flagged: [],
      keysSeenAt: null,
      history: history.map(asAnswer),
      lateAnswers: lateChoices.map(asAnswer),
    }),
  ),
  addField('questionReports', 'attemptId', null),
];
