import type { LEVELS, Tags } from './item.js';
import type { KindName } from './kinds/index.js';

export type Level = (typeof LEVELS)[number];

export const DIFFICULTIES = ['easier', 'mixed', 'hardest'] as const;

/** What an instructor wants written. */
export interface Brief {
  count: number;
  /** Empty means all of the material. */
  topics: string[];
  /** The objectives to write to. Empty means any. */
  objectiveIds: string[];
  kinds: KindName[];
  /** The share of each, in any unit. */
  levels: Record<Level, number>;
  difficulty: (typeof DIFFICULTIES)[number];
  calculator: boolean;
  use: Tags['use'];
  /** Empty means the language of the materials. */
  language: string;
  instructions: string;
}

/** A brief with what it names in the course. */
export interface WritingBrief extends Brief {
  materialIds: string[];
  /** Past exams and questions whose style to follow. */
  like: { materialIds: string[]; itemIds: string[] };
}

/** A brief with its material, as a message for the instructor's own chat assistant. */
export interface AssistantPrompt {
  text: string;
  /** How many questions it asks for. */
  count: number;
  paths: string[];
}

export const USUAL_BRIEF: WritingBrief = {
  materialIds: [],
  like: { materialIds: [], itemIds: [] },
  count: 10,
  topics: [],
  objectiveIds: [],
  kinds: ['single'],
  levels: { recall: 20, apply: 50, analyse: 30 },
  difficulty: 'hardest',
  calculator: false,
  use: 'exam',
  language: '',
  instructions: '',
};
