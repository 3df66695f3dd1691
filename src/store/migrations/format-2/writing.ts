import { addField, convertEach } from '../conversion.js';

/** What the released writer did, which no form could change. */
const ADDED_TO_BRIEF = {
  like: { materialIds: [], itemIds: [] },
  objectiveIds: [],
  kinds: ['single'],
  levels: { recall: 20, apply: 50, analyse: 30 },
  calculator: false,
  use: 'exam',
};

export const writingConversions = [
  addField('writingJobs', 'written', 0),
  addField('writingJobs', 'spares', []),
  addField('writingJobs', 'prompts', []),
  convertEach<{ task: { brief: object } }>(
    'writingJobs',
    { 'task.kind': 'add', 'task.brief.kinds': { $exists: false } },
    (job) => ({ ...job, task: { ...job.task, brief: { ...ADDED_TO_BRIEF, ...job.task.brief } } }),
  ),
];
