import { defineOwnedModel, optionalDate, text, type Owned } from './model.js';

/** The operator's leave for an administrator to register one LMS and set it up. */
export interface Invitation extends Owned {
  /** A hash of the secret in its addresses. */
  id: string;
  /** The institution itself is made only when an LMS is registered. */
  institutionName: string;
  usedAt: Date | null;
  expiresAt: Date;
}

export const Invitations = defineOwnedModel<Invitation>(
  'invitations',
  { id: text, institutionName: text, usedAt: optionalDate, expiresAt: Date },
  [
    [{ id: 1 }, { unique: true }],
    [{ expiresAt: 1 }, { expireAfterSeconds: 0 }],
  ],
);
