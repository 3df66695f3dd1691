import { renameField } from '../conversion.js';

export const gradeConversions = [renameField('grades', 'ours', 'sentScores')];
