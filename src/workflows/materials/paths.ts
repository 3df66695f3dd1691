import { posix } from 'node:path';
import type { ContentEntry } from '../../lms/content/entry.js';

export const UPLOADS_FOLDER = 'Uploads';

const MAX_NAME_LENGTH = 100;

/** A title as one step of a path, with its extension intact. */
export function pathStep(title: string): string {
  const clean = title
    .normalize()
    .replaceAll(/[/\\]/g, '-')
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const [, name = '', extension = ''] = /^(.*?)(\.\w{1,10})?$/u.exec(clean) ?? [];
  return ([...name].slice(0, MAX_NAME_LENGTH).join('') || 'Untitled') + extension;
}

export function naturalPath({ section, place }: ContentEntry): string {
  const [first = '', ...rest] = [...(section === null ? [] : [section]), ...place].map(pathStep);
  return [first === UPLOADS_FOLDER ? `${first} (course)` : first, ...rest].join('/');
}

/** Hands out each path once: "Notes.pdf", then "Notes (2).pdf". */
export function pathDispenser(reserved: string[] = []): (wanted: string) => string {
  const taken = new Set(reserved);
  const copies = new Map<string, number>();
  return (wanted) => {
    const extension = posix.extname(wanted);
    let path = wanted;
    while (taken.has(path)) {
      const copy = (copies.get(wanted) ?? 1) + 1;
      copies.set(wanted, copy);
      path = `${wanted.slice(0, wanted.length - extension.length)} (${copy})${extension}`;
    }
    taken.add(path);
    return path;
  };
}
