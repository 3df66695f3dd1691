// Records the queries that the product sends, and explains them on a far larger database.
import { createHash } from 'node:crypto';
import mongoose from 'mongoose';
import { database } from '#itemwise/plumbing/database';

const { EJSON } = mongoose.mongo.BSON;
const LEAST_COPIES = 4;
const LEAST_RECORDS = 1000;

/** The reading half of a command in MongoDB's profile, or null if it looks nothing up. */
function lookupOf({ op, ns, command }) {
  const collection = ns.slice(ns.indexOf('.') + 1);
  const { q, query, filter, sort, skip, limit, multi, pipeline, key, hint } = command;
  const find = (fields) => ({ find: collection, sort, skip, hint, ...fields });
  if (op === 'update') return find({ filter: q, limit: multi ? 0 : 1 });
  if (op === 'remove') return find({ filter: q, limit });
  if (command.findAndModify) return find({ filter: query, limit: 1 });
  if (command.find) return find({ filter, limit, projection: command.projection });
  if (command.distinct) return { distinct: collection, key, query };
  return command.aggregate ? { aggregate: collection, pipeline, hint, cursor: {} } : null;
}

/** A lookup without its values, such as `{find:quizzes,filter:{institutionId,id}}`. */
function shapeOf(lookup) {
  const bare = (name, value) => {
    if (['find', 'distinct', 'aggregate'].includes(name)) return value;
    if (['projection', 'cursor'].includes(name) || value === undefined) return undefined;
    return typeof value === 'object' && value && !['$in', '$nin'].includes(name) ? value : 0;
  };
  return JSON.stringify(lookup, bare).replace(/"|:0|[0-9a-f]{24}/g, '');
}

/** The address for processes whose queries are to be recorded, which leaves out a test's own. */
export function recordedUri(uri) {
  const url = new URL(uri);
  url.searchParams.set('appName', 'recorded');
  return url.href;
}

/** One lookup of each shape that those processes sent while `work` ran, by shape. */
export async function lookupsDuring(work) {
  const profile = await database().createCollection('system.profile', { capped: true, size: 1e8 });
  await database().setProfilingLevel('all');
  await work().finally(() => database().setProfilingLevel('off'));
  const entries = await profile.find({ appName: 'recorded' }).toArray();
  const lookups = entries.flatMap((entry) => lookupOf(entry) ?? []);
  await profile.drop();
  return new Map(lookups.map((lookup) => [shapeOf(lookup), lookup]));
}

/** The record as another course would have it: the same institution, and all other ids new. */
function copyOf(record, copy) {
  const anew = (id) => createHash('md5').update(`${copy} ${id}`).digest('hex').slice(0, 24);
  return EJSON.parse(EJSON.stringify(record).replace(/\b[0-9a-f]{24}\b/g, anew));
}

/** Copies every record many times. Gives how many each collection held before. */
export async function multiplyRecords() {
  const sizes = {};
  for (const collection of await database().collections()) {
    const records = await collection.find().toArray();
    sizes[collection.collectionName] = records.length;
    if (records.length === 0) continue;
    const length = Math.max(LEAST_COPIES, Math.ceil(LEAST_RECORDS / records.length));
    const copies = Array.from({ length }, (_, copy) => records.map((one) => copyOf(one, copy)));
    // What an institution or an install has only one of stays single.
    await collection.insertMany(copies.flat(), { ordered: false }).catch((error) => {
      if (error.code !== 11000) throw error;
    });
  }
  return sizes;
}

export async function explain(lookup) {
  const options = { ignoreUndefined: true };
  const plan = await database().command({ explain: lookup, verbosity: 'executionStats' }, options);
  const { executionStats, queryPlanner } = plan.stages?.[0].$cursor ?? plan;
  return {
    collection: lookup.find ?? lookup.distinct ?? lookup.aggregate,
    scans: JSON.stringify(queryPlanner.winningPlan).includes('COLLSCAN'),
    examined: Math.max(executionStats.totalDocsExamined, executionStats.totalKeysExamined),
  };
}
