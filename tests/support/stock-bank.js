import { storeApprovals } from '#itemwise/store/approvals';
import { storeParameters } from '#itemwise/store/item-parameters';
import { insertItems } from '#itemwise/store/items';

/** Puts questions from `candidates.js` in a course's bank, approved and with their estimates. */
export async function stockBank(scope, candidates) {
  const stored = { version: 1, sourcePassage: null, author: { kind: 'definitions' }, checks: [] };
  const items = candidates.map((one) => ({
    ...one,
    ...stored,
    explainedKey: one.key,
    createdAt: new Date(),
  }));
  await insertItems(scope, items);
  await storeApprovals(scope, items);
  await storeParameters(
    scope,
    candidates.flatMap(({ wordingId, estimate }) =>
      estimate ? { wordingId, n: 200, ...estimate } : [],
    ),
  );
}
