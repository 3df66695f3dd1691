// The heavy parts of a fit. This file is also the worker threads' entry point.
import type { Draws, Responses } from '../fit.js';
import { runLeg, type Leg } from './chain.js';
import { buildModel, type Given, type Model } from './model.js';
import type { State } from './state.js';
import { summarise } from './summaries.js';

export type Task =
  | { kind: 'model'; responses: Responses; given: Given | undefined }
  | { kind: 'leg'; leg: Leg }
  | { kind: 'summaries'; values: Float32Array; shape: Pick<Draws, 'chains' | 'count'> };

export interface Results {
  model: Model;
  leg: State;
  summaries: Float64Array;
}

export default function perform(task: Task): Results[Task['kind']] {
  switch (task.kind) {
    case 'model':
      return buildModel(task.responses, task.given);
    case 'leg':
      return runLeg(task.leg);
    case 'summaries':
      return summarise(task.values, task.shape);
  }
}
