// Pictures of a PDF's pages, drawn in a parsing process.
import { isolated } from '../plumbing/parsing/pool.js';
import type * as Pictures from './readers/pdf/pictures.js';

export type { Box } from './readers/pdf/pictures.js';

export interface Pdf {
  path: string;
  read: () => Promise<Uint8Array>;
}

const DRAWER = new URL('./readers/pdf/pictures.js', import.meta.url);
export const picturesOfPages = isolated<typeof Pictures.picturesOfPages>(DRAWER, 'picturesOfPages');
export const picturesOfParts = isolated<typeof Pictures.picturesOfParts>(DRAWER, 'picturesOfParts');
