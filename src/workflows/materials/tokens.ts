import { setTimeout as sleep } from 'node:timers/promises';
import type { CanvasAccess } from '../../domain/content-access.js';
import type { TokenSource } from '../../lms/content/canvas/api.js';
import { ConsentNeeded, refresh } from '../../lms/content/canvas/oauth.js';
import { derivedId } from '../../plumbing/ids.js';
import { settings } from '../../plumbing/settings.js';
import type { Actor } from '../../store/audit.js';
import {
  deleteGrant,
  findGrant,
  leaseGrant,
  releaseGrant,
  type Grant,
  type GrantOwner,
} from '../../store/canvas-grants.js';

const LEASE_POLL_MS = 100;

/** Outlasts a refresh with its retries, and frees the grant if its process is killed. */
const leaseMs = (): number => 15_000 + settings().LMS_TIMEOUT_SECONDS * 1000;

export function grantOwner({ institutionId, personId }: Actor, access: CanvasAccess): GrantOwner {
  return { institutionId, personId, keyId: derivedId(access.baseUrl, access.clientId) };
}

/** A refresh ends the token before it, so only one process at a time may make one. */
export class StoredTokens implements TokenSource {
  private readonly owner: GrantOwner;
  private grant?: Grant;

  constructor(
    actor: Actor,
    private readonly access: CanvasAccess,
  ) {
    this.owner = grantOwner(actor, access);
  }

  async current(): Promise<string> {
    const { accessToken, expiresAt } = this.grant ?? (await this.load());
    return expiresAt > Date.now() ? accessToken : this.renew(accessToken);
  }

  async renew(rejected: string): Promise<string> {
    for (;;) {
      const grant = await this.load();
      if (grant.accessToken !== rejected) return grant.accessToken;
      if (await leaseGrant(this.owner, grant, leaseMs())) return this.refreshLeased(grant);
      await sleep(LEASE_POLL_MS);
    }
  }

  async abandon(): Promise<never> {
    if (this.grant) await deleteGrant(this.owner, this.grant);
    throw new ConsentNeeded();
  }

  private async load(): Promise<Grant> {
    const grant = await findGrant(this.owner);
    if (grant === null) throw new ConsentNeeded();
    return (this.grant = grant);
  }

  private async refreshLeased(grant: Grant): Promise<string> {
    try {
      const renewed = await refresh(this.access, grant.refreshToken);
      await releaseGrant(this.owner, grant, { ...grant, ...renewed });
    } catch (error) {
      if (error instanceof ConsentNeeded) await deleteGrant(this.owner, grant);
      else await releaseGrant(this.owner, grant, grant);
      throw error;
    }
    return (await this.load()).accessToken;
  }
}
