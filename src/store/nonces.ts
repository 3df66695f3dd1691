import { defineModel, isDuplicateKey, text } from './model.js';

const SpentNonces = defineModel<{ nonce: string; expiresAt: Date }>(
  'spent_nonces',
  { nonce: text, expiresAt: Date },
  [
    [{ nonce: 1 }, { unique: true }],
    // Kept past the login's end, in case the database's clock is ahead of a web process's.
    [{ expiresAt: 1 }, { expireAfterSeconds: 600 }],
  ],
);

/** True for the first caller only, whichever process it is in. */
export async function spendNonce(nonce: string, expiresAt: Date): Promise<boolean> {
  try {
    await SpentNonces.collection.insertOne({ nonce, expiresAt });
    return true;
  } catch (error) {
    if (isDuplicateKey(error)) return false;
    throw error;
  }
}
