/** Why a draft can fail. `reason` follows "because"; a repairable draft may be revised once. */
export const FAULTS = {
  logistics: { repairable: false, reason: 'it is about how the course is run' },
  'not-in-materials': {
    repairable: false,
    reason: 'it needs something the materials do not teach',
  },
  repeat: { repairable: false, reason: 'it repeats or gives away another question' },
  'outside-resource': { repairable: true, reason: 'it needs something students will not have' },
  trivial: { repairable: true, reason: 'it can be answered without knowing the subject' },
  'weak-options': { repairable: true, reason: 'its options are flawed' },
  unclear: { repairable: true, reason: 'it is unclear or incomplete' },
  'wrong-key': { repairable: true, reason: 'its key is wrong or not the only right answer' },
  'off-brief': { repairable: true, reason: 'it is not what the instructor asked for' },
  copied: { repairable: true, reason: 'it is copied from the materials or an example' },
  cue: { repairable: true, reason: 'its wording points to the key' },
  'no-quote': { repairable: true, reason: 'its quotation is not in the materials' },
  'unusable-reply': { repairable: false, reason: "the model's reply could not be used" },
} as const;

export type Fault = keyof typeof FAULTS;

export interface Finding {
  fault: Fault;
  /** For the writer: what to mend. */
  note: string;
}
