import mongoose from 'mongoose';
import { messageOf, Problem } from '../domain/problem.js';

/** Every write waits for a majority and the journal, so what was acknowledged survives a crash. */
export async function connectDatabase(uri: string, dbName?: string): Promise<void> {
  try {
    await mongoose.connect(uri, {
      dbName,
      writeConcern: { w: 'majority', journal: true },
      // Whatever the address asks for: a secondary may not have a write that was acknowledged.
      readPreference: 'primary',
      // During an election, calls wait in the driver. Mongoose would fail them after 10 seconds.
      bufferCommands: false,
      serverSelectionTimeoutMS: 30_000,
    });
  } catch (error) {
    throw new Problem('upstream', `Cannot reach MongoDB (${messageOf(error)}). Check MONGODB_URI.`);
  }
}

/** A primary that steps down or shuts down interrupts its calls with one of these codes. */
const STEPPING_DOWN = [91, 189, 10107, 11600, 11602, 13435, 13436];

/**
 * Whether a call failed only because the primary was lost, so that the work should be done again.
 * The driver repeats some such calls itself, but not all.
 */
export function isDatabaseOutage(error: unknown): boolean {
  const { MongoNetworkError, MongoServerSelectionError, MongoServerError } = mongoose.mongo;
  if (error instanceof MongoNetworkError || error instanceof MongoServerSelectionError) return true;
  if (!(error instanceof MongoServerError)) return false;
  // A bulk write wraps the error that it met.
  return STEPPING_DOWN.includes(Number(error.code)) || isDatabaseOutage(error.errorResponse);
}

export function database(): mongoose.mongo.Db {
  const { db } = mongoose.connection;
  if (db === undefined) throw new Error('The database is not connected.');
  return db;
}

export async function disconnectDatabase(): Promise<void> {
  await mongoose.disconnect();
}
