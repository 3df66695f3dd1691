import { database } from '../../../plumbing/database.js';
import { addField, renameField } from '../conversion.js';

/** A held grade notes what a teacher typed before anything was owed, which does not count. */
async function noteGraded(): Promise<void> {
  const graded = {
    wasGraded: { $exists: false },
    inGradebook: { $ne: null },
    $or: [{ state: { $ne: 'held' } }, { announced: { $ne: null } }],
  };
  await database()
    .collection('grades')
    .updateMany(graded, { $set: { wasGraded: true } });
}

export const gradeConversions = [
  renameField('grades', 'ours', 'sentScores'),
  noteGraded,
  addField('grades', 'wasGraded', false),
  addField('grades', 'toldPending', false),
  addField('grades', 'columnPoints', null),
];
