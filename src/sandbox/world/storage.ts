import mongoose from 'mongoose';
import type { Kind, State } from './records.js';

const DATABASE = 'itemwise-sandbox';
const SAVE_DELAY_MS = 250;

export interface Storage {
  saved: State | undefined;
  /** Writes the state soon. Calls in the meantime share one write. */
  save(state: State): void;
  close(state: State): Promise<void>;
}

/** Keeps the whole state as one document for each kind of LMS. */
export async function openStorage(uri: string, kind: Kind): Promise<Storage> {
  const connection = await mongoose.createConnection(uri).asPromise();
  const states = connection
    .getClient()
    .db(DATABASE)
    .collection<{ _id: Kind; json: string }>('sandbox');
  const document = await states.findOne({ _id: kind });
  let written = document?.json;
  let writing = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  function flush(state: State): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    writing = writing
      .then(async () => {
        const json = JSON.stringify(state);
        if (json === written) return;
        await states.replaceOne({ _id: kind }, { json }, { upsert: true });
        written = json;
      })
      .catch((error) => process.emitWarning(`The sandbox could not save its data: ${error}`));
    return writing;
  }

  return {
    saved: document ? (JSON.parse(document.json) as State) : undefined,
    save(state) {
      timer ??= setTimeout(() => void flush(state), SAVE_DELAY_MS).unref();
    },
    async close(state) {
      await flush(state);
      await connection.close();
    },
  };
}
