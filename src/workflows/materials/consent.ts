import { needsConsent, type CanvasAccess } from '../../domain/content-access.js';
import { Problem } from '../../domain/problem.js';
import { consentUrl, redeemCode, revoke } from '../../lms/content/canvas/oauth.js';
import type { Actor } from '../../store/audit.js';
import { deleteGrant, findGrant, saveGrant } from '../../store/canvas-grants.js';
import { loadCourse } from '../../store/courses.js';
import { Members } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { contentAccessOf } from '../../store/registrations.js';
import { grantOwner, StoredTokens } from './tokens.js';

async function canvasAccess(actor: Actor): Promise<CanvasAccess> {
  const access = await contentAccessOf(await loadCourse(actor));
  if (needsConsent(access)) return access;
  throw new Problem('conflict', 'This course has no Canvas API key. Upload your files instead.');
}

/** Without it, an approval could not be told from someone else's. */
async function canvasUserId(actor: Actor): Promise<string> {
  const member = await Members.findOne({ ...inCourse(actor), personId: actor.personId }).lean();
  if (member?.apiId) return member.apiId;
  throw new Problem(
    'conflict',
    "Canvas did not say who you are. An administrator must add Itemwise's custom fields to its LTI key.",
  );
}

/** The address of Canvas's own approval page, which sends `state` back. */
export async function beginConsent(actor: Actor, state: string): Promise<string> {
  await canvasUserId(actor);
  return consentUrl(await canvasAccess(actor), state);
}

export async function finishConsent(actor: Actor, code: string): Promise<void> {
  const access = await canvasAccess(actor);
  const tokens = await redeemCode(access, code, await canvasUserId(actor));
  await saveGrant(grantOwner(actor, access), tokens);
}

export async function isConnected(actor: Actor): Promise<boolean> {
  const access = await contentAccessOf(await loadCourse(actor));
  return needsConsent(access) && (await findGrant(grantOwner(actor, access))) !== null;
}

/** Forgets the person's tokens whatever Canvas does. True if Canvas confirmed their end too. */
export async function disconnect(actor: Actor): Promise<boolean> {
  const access = await canvasAccess(actor);
  const owner = grantOwner(actor, access);
  const token = await new StoredTokens(actor, access).current().catch(() => null);
  const grant = await findGrant(owner);
  if (grant === null) return true;
  await deleteGrant(owner, grant);
  return revoke(access, token ?? grant.accessToken);
}
