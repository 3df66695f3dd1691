// How tempting one concept is as a wrong answer for another: the same kind of thing, met nearby.
import type { Passage } from '../../domain/passage.js';
import { terms } from '../../materials/words.js';
import { related, sensesOf, type PartOfSpeech, type Sense } from '../wordnet.js';
import { nounPhrase, singular, wordClass } from './grammar.js';
import type { Concept, Lexicon } from './lexicon.js';
import type { Statement } from './statements.js';
import { headOf } from './terms.js';

/** WordNet's noun categories, in the groups that a reader would not mistake for each other. */
const KINDS = {
  happening: [4, 11, 19, 22],
  thing: [5, 6, 8, 13, 15, 17, 20, 25],
  substance: [27],
  idea: [9, 10, 16],
  property: [7, 12, 21, 23, 24, 26],
  person: [18],
  group: [14],
  time: [28],
};

/** To share a parent as broad as "compound" is to share little. */
const MAX_SISTERS = 40;

const COLLECTION = /^(?:(?:an?|the) )?(?:group|set|series|class|collection|family) of (.+)/i;

type Vector = Map<string, number>;

export interface Traits {
  concept: Concept;
  /** Where it is defined, or else introduced. */
  place: Statement | undefined;
  genus: string | undefined;
  head: string;
  nameWords: string[];
  wordClass: PartOfSpeech;
  kind: Vector;
  meaning: Vector;
  parents: Sense[];
}

function normalised(vector: Vector): Vector {
  const length = Math.hypot(...vector.values());
  return new Map([...vector].map(([name, weight]) => [name, weight / length]));
}

export function cosine(left: Vector, right: Vector): number {
  let sum = 0;
  for (const [name, weight] of left) sum += weight * (right.get(name) ?? 0);
  return sum;
}

function kindOf(nouns: string[]): Vector {
  const kind: Vector = new Map();
  for (const noun of nouns) {
    // A noun with many meanings says little about which is meant.
    const senses = sensesOf(noun, 'noun');
    for (const [rank, { category }] of senses.slice(0, 4).entries()) {
      const name = Object.entries(KINDS).find(([, categories]) =>
        categories.includes(category),
      )?.[0];
      for (const feature of name ? [name, `category ${category}`] : []) {
        kind.set(feature, (kind.get(feature) ?? 0) + 1 / (rank + 1) / senses.length ** 0.7);
      }
    }
  }
  return normalised(kind);
}

export function traitsOf(
  concept: Concept,
  described: { text: string; genus: string | undefined; place: Statement | undefined },
  lexicon: Lexicon,
): Traits {
  const head = singular(headOf(concept.name));
  const senses = sensesOf(concept.name, 'noun');
  // "A group of techniques" is no more like "a group of organisms" than techniques are like organisms.
  const members = COLLECTION.exec(described.text)?.[1];
  const named = (members && nounPhrase(members)?.head) || described.genus;
  const genus = named && singular(named);
  return {
    concept,
    place: described.place,
    genus,
    head,
    nameWords: terms(concept.name),
    wordClass: concept.name.includes(' ') ? 'noun' : wordClass(head),
    kind: kindOf([senses.length > 0 ? concept.name : head, genus ?? '']),
    meaning: normalised(
      lexicon.weighted(`${described.text} ${senses.length === 1 ? senses[0]?.gloss : ''}`),
    ),
    parents: senses
      .slice(0, 2)
      .flatMap((sense) => related(sense, 'parent'))
      .filter((parent) => related(parent, 'child').length <= MAX_SISTERS),
  };
}

function closenessInText(left: Statement | undefined, right: Statement | undefined): number {
  if (!left || left.source.path !== right?.source.path) return 0;
  return 0.5 + 1.5 * Math.exp(-Math.abs(left.position - right.position) / 30);
}

export function shareParent(key: Traits, other: Traits): boolean {
  return key.parents.some((parent) => other.parents.includes(parent));
}

/** Their names or the dictionary relate them, wherever they are taught. */
export function areAkin(key: Traits, other: Traits): boolean {
  return shareParent(key, other) || key.nameWords.some((word) => other.nameWords.includes(word));
}

export function nearness(key: Traits, other: Traits): number {
  const knownKinds = key.wordClass === 'noun' && key.kind.size > 0 && other.kind.size > 0;
  const sameKind = knownKinds ? cosine(key.kind, other.kind) : 0.4;
  const sameHead = key.head === other.head;
  if (key.wordClass !== other.wordClass || (sameKind < 0.07 && !sameHead)) return -Infinity;
  const alike: [boolean, number][] = [
    [sameHead, 2],
    [!sameHead && key.nameWords.some((word) => other.nameWords.includes(word)), 0.7],
    [!sameHead && key.head.slice(-3) === other.head.slice(-3), 0.6],
    [key.genus !== undefined && (key.genus === other.genus || key.genus === other.head), 1.2],
    [shareParent(key, other), 1.2],
    [key.nameWords.length === other.nameWords.length, 0.3],
  ];
  return alike.reduce(
    (sum, [holds, weight]) => sum + (holds ? weight : 0),
    3 * sameKind -
      0.7 +
      4 * cosine(key.meaning, other.meaning) +
      closenessInText(key.place, other.place),
  );
}

export function listedTogether(left: Concept, right: Concept, lexicon: Lexicon): boolean {
  const pairs = ['and', 'or', 'and the', 'versus'].flatMap((joint) => [
    left.wording + joint + right.wording,
    right.wording + joint + left.wording,
  ]);
  return lexicon
    .mentions(left.wording)
    .some(
      ({ wording }) =>
        wording.includes(right.wording) && pairs.some((pair) => wording.includes(pair)),
    );
}

/** From 0 to 3.5: how often the materials discuss two concepts together, or list them side by side. */
export function companionship(left: Concept, right: Concept, lexicon: Lexicon): number {
  const passagesOf = ({ wording }: Concept): Set<Passage> =>
    new Set(lexicon.mentions(wording).map(({ passage }) => passage));
  const [own, other] = [passagesOf(left), passagesOf(right)];
  const shared = [...own].filter((passage) => other.has(passage)).length;
  return (
    2.5 * Math.sqrt(shared / Math.sqrt(own.size * other.size || 1)) +
    (shared > 0 && listedTogether(left, right, lexicon) ? 1 : 0)
  );
}
