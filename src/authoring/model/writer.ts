// Writes one draft, or revises it.
import { z } from 'zod';
import type { ChoiceDraft, ChoiceQuestion } from '../../domain/choice-question.js';
import type { Ask } from './model.js';
import type { Concept } from './planner.js';
import {
  bulleted,
  excerptText,
  MATERIAL_IS_NOT_ORDERS,
  promptOf,
  section,
  type Task,
} from './prompt.js';

const text = z.string().trim();

// The key has a field of its own, so that no model has to count positions or name letters. Models
// write in this order, and options written side by side come out more alike.
const written = z.object({
  quote: text,
  question: text,
  rightOption: text,
  wrongOption1: text,
  wrongOption2: text,
  wrongOption3: text,
  whyRight: text,
  whyWrong1: text,
  whyWrong2: text,
  whyWrong3: text,
});

export type Draft = z.infer<typeof written>;

export const OPTION_RULES = `- Each wrong option is what a student with a particular misconception would choose, and is certainly wrong.
- Options are alike in kind, grammar, length and detail. The right one is not the longest, and does not echo a word of the stem that the others lack. No "always" or "never" to mark an option as false.
- Options are shuffled, so none refers to another, nothing is "all of the above" or "none of the above", and no text names an option by letter or position.
- Write Markdown, with maths between \\( and \\) and code in backticks. No links or images.`;

const EXAMPLE: Draft = {
  quote:
    'A ceiling set below the market price raises the quantity demanded and lowers the quantity supplied.',
  question:
    'Flats in a town rent for 900 a month. The council caps rents at 700, and a year later lifts the cap to 1,000. If nothing else changes, what happens when the cap is lifted?',
  rightOption: 'Rents return to 900 and the waiting lists clear',
  wrongOption1: 'Rents climb to 1,000 and some flats stand empty',
  wrongOption2: 'Rents climb to 1,000 and the waiting lists clear',
  wrongOption3: 'Rents return to 900 and the waiting lists remain',
  whyRight:
    'A ceiling matters only below the market price. At 1,000 it no longer binds, so rent goes back to 900, where supply meets demand.',
  whyWrong1:
    'This treats the ceiling as a floor. Landlords may charge less, and competition makes them.',
  whyWrong2:
    'A ceiling is a limit, not a set price. At 1,000 there would be more flats than tenants.',
  whyWrong3: 'The lists came from a price below 900, and go when it does.',
};

export const WRITE: Task<Draft> = {
  name: 'write',
  instructions: `You write one multiple-choice question for a graded university quiz. It tests the idea in <concept>, as taught in <excerpt>, in the language and at the level given in <brief>.

The question:
- Tests understanding. Have the student predict, explain, compare or diagnose, best in a short situation that the excerpt does not use. Do not copy an exercise from the excerpt.
- Needs no idea that the excerpt does not teach, beyond what every student of the course knows.
- Stands alone. Students do not see the excerpt, so never mention "the text", a lecture, slide, figure, table or another question, and put every fact about the situation in the stem.
- Can be worked in the head in two minutes, with no calculator, software or printed table, and is more than putting numbers into a formula.
- Is about the subject, never about how the course is run.
- Has exactly one defensible answer. Ask positively; if you must say NOT, write it in capitals.

The options:
${OPTION_RULES}

Learn from earlier questions, when they are given. <kept> passed the judge: match their quality. <dropped> failed it, and the instructor refused <turned_down>: avoid their faults. Ask nothing that <kept> or <covered> already asks, even in other words.

If <question> and <notes> are given, they are your draft and a reviewer's findings. Mend every finding and keep what was sound.

Stems of the right standard, from other courses:
- A clinic's test finds 99% of cases and wrongly flags 5% of healthy people. It is moved from a specialist ward to screening the public. What happens to the share of positive results that are true, and why?
- A program looks up keys in a hash table. After the hash function is changed to return the key's length, results stay correct but look-ups slow down. What explains both facts?
- Two letters describe the same riot, one written that night by a magistrate seeking troops and one forty years later by a rioter. For which claim is their agreement the strongest evidence?
- A sealed flask of gas at equilibrium is squeezed to half its volume, and its composition does not change. What can be concluded about the reaction?

Stems that would be dropped:
- How many late days may a student use? (how the course is run)
- A 3 kg mass accelerates at 4 m/s². What is the force? (numbers into a formula)
- Which example did the lecture give of inflation? (does not stand alone)

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only, with these fields:
- quote: the sentence of the excerpt that best supports the right option, copied exactly and not translated
- question: what the student is asked, in your own words and without the options
- rightOption, wrongOption1, wrongOption2, wrongOption3: four different answers to it
- whyRight, whyWrong1, whyWrong2, whyWrong3: a sentence or two on each, for a student who missed it

A whole reply, from another course:
${JSON.stringify(EXAMPLE)}`,
  reply: written,
};

/** `background` is the brief and the feedback. */
export function writeDraft(
  ask: Ask,
  background: string,
  { name, excerpt }: Concept,
  revision?: { draft: Draft; notes: string[]; keyPosition: number },
): Promise<Draft> {
  const prompt = promptOf(
    background,
    section('excerpt', excerptText(excerpt)),
    section('concept', name),
    revision ? section('question', JSON.stringify(revision.draft)) : '',
    revision
      ? section('notes', bulleted(revision.notes) + legend(revision.notes, revision.keyPosition))
      : '',
    revision
      ? 'Write the question again, changed so that every note is met.'
      : 'Write one question on this concept, with one right and three wrong options.',
  );
  return ask(WRITE, prompt);
}

/** Reviewers name options by letter. Shown letters needlessly, a small model answers in them. */
function legend(notes: string[], keyPosition: number): string {
  if (!notes.some((note) => /\b[B-D]\b|\S A\b/.test(note))) return '';
  const fields = ['wrongOption1', 'wrongOption2', 'wrongOption3'].toSpliced(
    keyPosition,
    0,
    'rightOption',
  );
  return `\nThe reviewer's letters, in order, are ${fields.join(', ')}. Write every option out in full.`;
}

export type Explained = Pick<ChoiceDraft, keyof ChoiceQuestion | 'explanation' | 'rationales'>;

/** The draft as a question, with the key put at `answer`. */
export function arranged(draft: Draft, answer: number): Explained {
  const wrong = [draft.wrongOption1, draft.wrongOption2, draft.wrongOption3];
  return {
    stem: draft.question,
    options: wrong.toSpliced(answer, 0, draft.rightOption),
    answer,
    explanation: draft.whyRight,
    rationales: [draft.whyWrong1, draft.whyWrong2, draft.whyWrong3].toSpliced(answer, 0, ''),
  };
}
