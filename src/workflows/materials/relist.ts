import { z } from 'zod';
import { isStaff, ROLES } from '../../domain/launch.js';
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
  // Canvas lists files only for somebody who has connected it.
  const staff = { ...inCourse(scope), role: { $in: ROLES.filter(isStaff) }, enrolled: true };
  for (const member of await Members.find(staff).lean()) {
    const { needsConsent, faults } = await materialsOverview(member);
    if (!needsConsent && faults.length === 0) return;
  }
}
