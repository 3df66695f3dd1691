import mongoose from 'mongoose';
import { Problem } from '../domain/problem.js';
import { defineModel, text } from './model.js';

/** Step `n` takes stored data from format `n + 1` to the next, and must be safe to run twice. */
const STEPS: (() => Promise<void>)[] = [];

export const FORMAT = STEPS.length + 1;

const Formats = defineModel<{ id: string; version: number }>(
  'format',
  { id: text, version: Number },
  [[{ id: 1 }, { unique: true }]],
);

/** Builds the indexes and brings stored data up to this release's format. */
export async function migrate(): Promise<void> {
  await Promise.all(Object.values(mongoose.models).map((model) => model.init()));
  const filter = { id: 'data' };
  const { version } = await Formats.findOneAndUpdate(
    filter,
    { $setOnInsert: { version: FORMAT } },
    { upsert: true, returnDocument: 'after' },
  ).lean();
  if (version > FORMAT) {
    throw new Problem(
      'conflict',
      `The database has format ${version}, but this Itemwise reads up to ${FORMAT}. Upgrade Itemwise.`,
    );
  }
  for (const [index, step] of STEPS.slice(version - 1).entries()) {
    await step();
    await Formats.updateOne(filter, { $max: { version: version + index + 1 } });
  }
}
