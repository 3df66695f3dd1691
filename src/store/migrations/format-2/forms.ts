// In format 1 no quiz had a blueprint or another form.
import { addField } from '../conversion.js';

const NONE = { blueprint: null, formOf: null, forms: [], sitters: [], dealsVersions: false };

export const formConversions = Object.entries(NONE).map(([field, value]) =>
  addField('quizzes', field, value),
);
