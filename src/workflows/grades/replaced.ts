import { Grades, type GradeKey } from '../../store/grades.js';

/**
 * Whether an instructor has put a grade of their own, or none, in place of ours. What it is stays
 * unsaid: the LMS does not tell us whether they have hidden it from the student.
 */
export async function isGradeReplaced(key: GradeKey): Promise<boolean> {
  return (await Grades.exists({ ...key, state: { $in: ['edited', 'cleared'] } })) !== null;
}
