import { addField } from '../conversion.js';

export const historyConversions = [addField('audit', 'pending', null)];
