import { insertingOnce } from './batches.js';
import { defineModel, text } from './model.js';

const SpentNonces = defineModel<{ nonce: string; expiresAt: Date }>(
  'spent_nonces',
  { nonce: text, expiresAt: Date },
  [
    [{ nonce: 1 }, { unique: true }],
    // Kept past the login's end, in case the database's clock is ahead of a web process's.
    [{ expiresAt: 1 }, { expireAfterSeconds: 600 }],
  ],
);

const insert = insertingOnce(SpentNonces);

/** True for the first caller only, whichever process it is in. */
export const spendNonce = (nonce: string, expiresAt: Date): Promise<boolean> =>
  insert({ nonce, expiresAt });
