import { z } from 'zod';
import { canvasId as id } from './oauth.js';

const flag = z.boolean().nullish().transform(Boolean);
const html = z.string().nullish();
const date = z.coerce.date().nullable().default(null);
const dates = { unlock_at: date, lock_at: date };
/** Canvas leaves this out for people who see only what is published. */
const published = z.boolean().default(true);

export const courseRecord = z.object({ syllabus_body: html });

export const folderRecord = z.object({
  id,
  name: z.string(),
  parent_folder_id: id.nullable(),
  locked: flag,
  hidden: flag,
  ...dates,
});
export type FolderRecord = z.infer<typeof folderRecord>;

export const fileRecord = z.object({
  id,
  folder_id: id.nullish(),
  display_name: z.string(),
  size: z.number().nullish(),
  url: z.string().nullish(),
  modified_at: z.string().nullish(),
  updated_at: z.string().nullish(),
  locked: flag,
  hidden: flag,
  ...dates,
});
export type FileRecord = z.infer<typeof fileRecord>;

export const pageRecord = z.object({
  page_id: id,
  url: z.string(),
  title: z.string(),
  updated_at: z.string(),
  published,
  publish_at: date,
});
export type PageRecord = z.infer<typeof pageRecord>;

/** A page's "Assign to" rules, which the list of pages leaves out. */
export const pageDates = z.object({
  only_visible_to_overrides: flag,
  overrides: z.array(z.unknown()).default([]),
  ...dates,
});

export const pageBody = z.object({ body: html, block_editor_attributes: z.unknown().optional() });

export const assignmentRecord = z.object({
  id,
  name: z.string(),
  description: html,
  published,
  only_visible_to_overrides: flag,
  quiz_id: id.nullish(),
  is_quiz_lti_assignment: flag,
  ...dates,
});
export type AssignmentRecord = z.infer<typeof assignmentRecord>;

export const itemRecord = z.object({
  id,
  type: z.string(),
  title: z.string(),
  content_id: id.nullish(),
  page_url: z.string().nullish(),
  completion_requirement: z.unknown().optional(),
  published,
});
export type ItemRecord = z.infer<typeof itemRecord>;

export const moduleRecord = z.object({
  id,
  name: z.string(),
  published,
  unlock_at: date,
  require_sequential_progress: flag,
  prerequisite_module_ids: z.array(id).default([]),
  items: z.array(itemRecord).nullish(),
});
export type ModuleRecord = z.infer<typeof moduleRecord>;
