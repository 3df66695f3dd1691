import type { LmsKind } from '../domain/launch.js';
import { CANVAS_SCOPES } from '../lms/content/requirements.js';
import { toolConfiguration } from '../lms/tool.js';
import { startSandbox, type Sandbox } from '../sandbox/index.js';
import type { Course } from '../sandbox/world/records.js';
import type { Actor } from '../store/audit.js';
import { courseIdOf } from '../store/courses.js';
import { Institutions } from '../store/institutions.js';
import { personIdOf } from '../store/members.js';
import { inCourse } from '../store/model.js';
import { registerPlatform } from '../workflows/install/register.js';
import { addSampleQuiz } from './sample-quiz.js';

interface LocalSandboxOptions {
  lms?: LmsKind;
  course?: string;
  port?: number;
  /** Without one, the sandbox forgets everything when it closes. */
  databaseUri?: string;
  institutionId?: string;
  sampleQuiz?: boolean;
}

export interface LocalSandbox extends Sandbox {
  /** The sample instructor in one of its courses, as Itemwise knows both. */
  instructorIn(course: Course): Actor;
}

/** Starts the sandbox, and does on both sides what its administrator and our operator would. */
export async function startLocalSandbox(options: LocalSandboxOptions): Promise<LocalSandbox> {
  const { lms = 'canvas', port, course, databaseUri, institutionId = `sandbox-${lms}` } = options;
  const sandbox = await startSandbox({
    kind: lms,
    port,
    mongoUri: databaseUri,
    courseFolder: course,
  });
  const tool = toolConfiguration();
  const installed = sandbox.installTool({ ...tool, scopes: [...tool.scopes, ...CANVAS_SCOPES] });
  await registerPlatform({
    ...installed,
    lms,
    institution: { id: institutionId, name: 'Sample University' },
  });
  const admin = personIdOf(institutionId, installed.issuer, sandbox.sample.admin.sub);
  await Institutions.updateOne({ id: institutionId }, { $addToSet: { reportViewers: admin } });
  const instructorIn = ({ id, contextId }: Course): Actor => ({
    institutionId,
    courseId: courseIdOf(institutionId, installed.issuer, lms === 'canvas' ? contextId : id),
    personId: personIdOf(institutionId, installed.issuer, sandbox.sample.instructor.sub),
  });
  if (options.sampleQuiz) await addSampleQuiz(inCourse(instructorIn(sandbox.sample.course)));
  return Object.assign(sandbox, { instructorIn });
}
