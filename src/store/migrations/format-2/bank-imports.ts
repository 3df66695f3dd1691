// In format 1 an upload's questions were all single choices, with options by position.
import { fromChoice, type Explained } from '../../../domain/choice-question.js';
import { derivedId } from '../../../plumbing/ids.js';
import { convertEach } from '../conversion.js';

interface OldRow {
  importId: string;
  position: number;
  row: { item: Explained & { id: string | number; concept: string } };
}

export const bankImportConversions = [
  convertEach<OldRow>('bankImportRows', { 'row.item.answer': { $exists: true } }, (old) => {
    const { id, concept } = old.row.item;
    const item = {
      ...fromChoice(old.row.item, (at) => derivedId(old.importId, old.position, at)),
      id,
      concept,
      section: null,
    };
    return { ...old, row: { ...old.row, item } };
  }),
];
