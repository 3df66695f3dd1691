import { Problem } from '../../domain/problem.js';
import { ConsentNeeded } from '../../lms/content/canvas/oauth.js';
import { briefly } from '../../lms/content/transport.js';
import type { Actor } from '../../store/audit.js';
import { Materials, type MaterialRecord } from '../../store/materials.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { listMaterials, type Material } from './catalogue.js';
import { uploadsOf } from './uploads.js';

export interface Overview {
  materials: Material[];
  uploads: MaterialRecord[];
  needsConsent: boolean;
  /** Why all or part of the course could not be listed. */
  faults: string[];
}

/** All that a person can choose from. Uploads are there even when the LMS is not. */
export async function materialsOverview(actor: Actor): Promise<Overview> {
  const bare = { materials: [], uploads: await uploadsOf(actor), needsConsent: false, faults: [] };
  try {
    const { materials, gaps } = await listMaterials(actor, briefly);
    return { ...bare, materials, faults: gaps };
  } catch (error) {
    if (error instanceof ConsentNeeded) return { ...bare, needsConsent: true };
    if (error instanceof Problem) return { ...bare, faults: [error.message] };
    throw error;
  }
}

/** The paths of text that was read from the LMS, other than that of the given materials. */
export async function otherStoredPaths(scope: InCourse, listedIds: string[]): Promise<string[]> {
  const filter = {
    ...inCourse(scope),
    upload: null,
    passageCount: { $gt: 0 },
    id: { $nin: listedIds },
  };
  return Materials.distinct('path', filter);
}
