import mongoose from 'mongoose';
import { messageOf, Problem } from '../domain/problem.js';

/** Every write waits for a majority and the journal, so what was acknowledged survives a crash. */
export async function connectDatabase(uri: string, dbName?: string): Promise<void> {
  try {
    await mongoose.connect(uri, {
      dbName,
      writeConcern: { w: 'majority', journal: true },
      serverSelectionTimeoutMS: 15_000,
    });
  } catch (error) {
    throw new Problem('upstream', `Cannot reach MongoDB (${messageOf(error)}). Check MONGODB_URI.`);
  }
}

export function database(): mongoose.mongo.Db {
  const { db } = mongoose.connection;
  if (db === undefined) throw new Error('The database is not connected.');
  return db;
}

export async function disconnectDatabase(): Promise<void> {
  await mongoose.disconnect();
}
