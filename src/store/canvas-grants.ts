import { z } from 'zod';
import { seal, unseal } from '../plumbing/secrets.js';
import { defineOwnedModel, text, type Owned } from './model.js';

/** One person's consent to one API key on one Canvas site. It serves all of their courses. */
export interface GrantOwner extends Owned {
  personId: string;
  /** Stands for the host and key, so that a token is never offered to another. */
  keyId: string;
}

const tokensSchema = z.object({
  accessToken: z.string(),
  refreshToken: z.string(),
  expiresAt: z.number(),
});
export type Tokens = z.infer<typeof tokensSchema>;

/** `sealed` differs after every write, so it also tells whether another process got in between. */
export interface Grant extends Tokens {
  sealed: string;
}

const Grants = defineOwnedModel<GrantOwner & { sealed: string; leasedUntil: Date }>(
  'canvasGrants',
  { personId: text, keyId: text, sealed: text, leasedUntil: Date },
  [[{ institutionId: 1, personId: 1, keyId: 1 }, { unique: true }]],
);

const PURPOSE = 'canvas grant';
const FREE = new Date(0);

export async function findGrant(owner: GrantOwner): Promise<Grant | null> {
  const record = await Grants.findOne(owner).lean();
  const tokens = record && unseal(PURPOSE, record.sealed, tokensSchema);
  return tokens && { ...tokens, sealed: record.sealed };
}

export async function saveGrant(owner: GrantOwner, tokens: Tokens): Promise<void> {
  const changes = { sealed: seal(PURPOSE, tokens), leasedUntil: FREE };
  await Grants.updateOne(owner, { $set: changes }, { upsert: true });
}

/** Whether this process alone may now refresh the grant. */
export async function leaseGrant(
  owner: GrantOwner,
  { sealed }: Grant,
  ms: number,
): Promise<boolean> {
  const { modifiedCount } = await Grants.updateOne(
    { ...owner, sealed, leasedUntil: { $lt: new Date() } },
    { $set: { leasedUntil: new Date(Date.now() + ms) } },
  );
  return modifiedCount === 1;
}

/** Ends the lease and stores the tokens, unless the person has since connected or disconnected. */
export async function releaseGrant(
  owner: GrantOwner,
  leased: Grant,
  tokens: Tokens,
): Promise<void> {
  const changes = { sealed: seal(PURPOSE, tokensSchema.parse(tokens)), leasedUntil: FREE };
  await Grants.updateOne({ ...owner, sealed: leased.sealed }, { $set: changes });
}

export async function deleteGrant(owner: GrantOwner, { sealed }: Grant): Promise<void> {
  await Grants.deleteOne({ ...owner, sealed });
}
