import { z } from 'zod';
import { textOf } from '../entry.js';

/** Moodle gives names as HTML. */
const name = z.string().transform(textOf);
const html = z.string().nullish();

const visibility = {
  visible: z.number().default(1),
  uservisible: z.boolean().default(true),
  /** The rules as JSON, given only to an account that may see hidden things. */
  availability: z.string().nullish(),
  /** The rules in words, where there are any. */
  availabilityinfo: z.string().nullish(),
};

const fileRecord = z.object({
  type: z.string().default('file'),
  filename: z.string(),
  filepath: z.string().nullish(),
  filesize: z.number(),
  fileurl: z.string().nullish(),
  timemodified: z.number().nullish(),
  mimetype: z.string().nullish(),
  /** A book's table of contents as JSON, or a chapter's title. */
  content: z.string().nullish(),
});
export type FileRecord = z.infer<typeof fileRecord>;

const moduleRecord = z.object({
  id: z.number(),
  instance: z.number().optional(),
  modname: z.string(),
  name,
  description: html,
  visibleoncoursepage: z.number().default(1),
  contents: z.array(fileRecord).default([]),
  ...visibility,
});
export type ModuleRecord = z.infer<typeof moduleRecord>;

const sectionRecord = z.object({
  id: z.number(),
  name,
  summary: html,
  section: z.number(),
  hiddenbynumsections: z.number().default(0),
  /** Set on a subsection, with the instance of the module that holds it. */
  component: z.string().nullish(),
  itemid: z.number().nullish(),
  modules: z.array(moduleRecord),
  ...visibility,
});
export type SectionRecord = z.infer<typeof sectionRecord>;
export const sectionsReply = z.array(sectionRecord);

const assignmentRecord = z.object({
  cmid: z.number(),
  allowsubmissionsfromdate: z.number(),
  /** Absent while the description is withheld. */
  intro: html,
  introattachments: z.array(fileRecord).default([]),
});
export type AssignmentRecord = z.infer<typeof assignmentRecord>;
export const assignmentsReply = z.object({
  courses: z.array(z.object({ assignments: z.array(assignmentRecord) })),
});

export const coursesReply = z.object({ courses: z.array(z.object({ summary: html })) });

/** A field that holds JSON as text. */
const jsonText = z.string().transform((text): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
});

const chapterRecord = z.object({ href: z.string(), hidden: z.coerce.number() });
export const bookStructure = jsonText.pipe(
  z.array(chapterRecord.extend({ subitems: z.array(chapterRecord).default([]) })),
);

/** The only rules that hold for every student alike: dates, all of which must be met. */
export const dateRules = jsonText.pipe(
  z.object({
    op: z.literal('&'),
    c: z.array(z.object({ type: z.literal('date'), d: z.enum(['>=', '<']), t: z.number() })),
  }),
);
