import { addField } from '../conversion.js';

export const memberConversions = [
  addField('members', 'sectionIds', []),
  addField('members', 'sectionsOnly', false),
  addField('members', 'listedAs', null),
  addField('members', 'accessCodeTries', []),
  addField('members', 'standingChangedAt', null),
];
