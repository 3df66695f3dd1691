import { addField } from '../conversion.js';

export const materialConversions = [addField('materials', 'readerVersion', 1)];
