import { z } from 'zod';
import { Materials } from '../../store/materials.js';
import { Members } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { materialsOverview } from './overview.js';

export const relistJob = {
  name: 'list course files again',
  data: z.object({ institutionId: z.string(), courseId: z.string() }),
};

/** Notices files that were hidden since they were read, so that students are no longer sent to them. */
export async function relistMaterials(scope: InCourse): Promise<void> {
  if (!(await Materials.exists({ ...inCourse(scope), upload: null }))) return;
  // Canvas lists files only for a teacher who has connected it.
  for (const teacher of await Members.find({
    ...inCourse(scope),
    role: 'teacher',
    enrolled: true,
  }).lean()) {
    if (!(await materialsOverview(teacher)).needsConsent) return;
  }
}
