import { writeDefinitionItems } from '#itemwise/authoring/definitions/write-definitions';
import { asChoiceDraft } from '#itemwise/domain/choice-question';

/** A document with one passage for each text. */
export const documentOf = (path, ...texts) => ({
  path,
  passages: texts.map((text, at) => ({ locator: `page ${at + 1}`, text })),
});

export const requestFor = (documents, changes = {}) => ({
  courseTitle: 'Test',
  documents,
  count: 50,
  seed: 1,
  topics: [],
  difficulty: 'mixed',
  language: '',
  instructions: '',
  kinds: ['single'],
  avoid: [],
  existing: [],
  rejected: [],
  ...changes,
});

export const POETRY = documentOf(
  'poetry.md',
  `# Poetry

A **sonnet** is a poem that has fourteen lines and a fixed pattern of rhymes.
An **elegy** is a poem that mourns somebody who has died.
A **limerick** is a poem that tells a comic story in five bouncing lines.
A **haiku** is a poem that sketches one moment of nature in seventeen syllables.
An **ode** is a poem that praises its subject in a lofty style.`,
);

export const COOKING = documentOf(
  'cooking.md',
  `# Cooking

**Braising** is a method in which browned meat simmers slowly in a covered pot.
**Poaching** is a method in which delicate food sits in liquid kept under the boil.
**Blanching** is a method in which vegetables are scalded briefly and plunged into ice.
**Grilling** is a method in which food lies on bars over a fierce flame.
**Steaming** is a method in which hot vapour cooks food held clear of the water.`,
);

/** Single choices in their plain form. */
export function writeChoices(documents, changes) {
  const { items, shortfall } = writeDefinitionItems(requestFor(documents, changes));
  return { items: items.map(asChoiceDraft), shortfall };
}
