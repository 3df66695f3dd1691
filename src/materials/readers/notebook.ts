import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { fenced } from '../passages/inline.js';
import { type Section, sectionsByHeading } from '../passages/sections.js';
import { markdownBlocks } from './markdown-blocks.js';

const notebookSchema = z.object({
  metadata: z.object({ language_info: z.object({ name: z.string() }).optional() }).optional(),
  cells: z.array(
    z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) }),
  ),
});

/** A Jupyter notebook's text and code. Outputs are left out: they are mostly data and pictures. */
export function readNotebook(json: string): Section[] {
  const notebook = notebookSchema.safeParse(JSON.parse(json)).data;
  if (!notebook) {
    throw new Problem('invalid', 'Not a version 4 notebook. Open it in Jupyter and save it again.');
  }
  const blocks = notebook.cells.flatMap(({ cell_type: type, source }) => {
    const text = [source].flat().join('');
    if (type === 'markdown') return markdownBlocks(text);
    return type === 'code' ? [fenced(text, notebook.metadata?.language_info?.name)] : [];
  });
  return sectionsByHeading(blocks);
}
