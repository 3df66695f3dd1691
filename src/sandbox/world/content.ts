import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lookup } from 'mime-types';
import { nextId, Refusal, type Site } from '../site.js';
import type { Content, Course, Part, Section } from './records.js';

/** Sample files are stored relative to this, so that the project can move. */
export const SAMPLES = fileURLToPath(new URL('../../../samples/', import.meta.url));

type PartDetails = { name: string; body?: string | Buffer; path?: string } & Partial<
  Pick<Part, 'hidden' | 'loginPage'>
>;

export type ContentDetails = PartDetails &
  Partial<Pick<Content, 'kind' | 'locked' | 'unlockAt' | 'lockAt' | 'blockEditor' | 'quiz'>> & {
    section?: Section;
    parts?: PartDetails[];
  };

const held = (body: string | Buffer, time: number): Part['source'] => ({
  base64: Buffer.from(body).toString('base64'),
  modifiedAt: new Date(time).toISOString(),
});

const makePart = (site: Site, details: PartDetails): Part => ({
  id: nextId(site),
  name: details.name,
  source: details.path ? { path: details.path } : held(details.body ?? '', Date.now()),
  hidden: details.hidden ?? false,
  loginPage: details.loginPage ?? false,
});

export function addContent(site: Site, course: Course, details: ContentDetails): Content {
  const content: Content = {
    ...makePart(site, details),
    kind: details.kind ?? 'file',
    sectionId: details.section?.id,
    locked: details.locked ?? false,
    unlockAt: details.unlockAt,
    lockAt: details.lockAt,
    blockEditor: details.blockEditor,
    quiz: details.quiz,
    parts: (details.parts ?? []).map((part) => makePart(site, part)),
  };
  course.contents.push(content);
  return content;
}

/** Replaces the bytes. The time moves on by at least the second that both APIs can show. */
export function changeContent(site: Site, part: Part | Content, body: string | Buffer): void {
  part.source = held(body, Math.max(Date.now(), Date.parse(factsOf(part).modifiedAt) + 1000));
  const isFile = 'kind' in part && part.kind === 'file';
  if (isFile && site.kind === 'canvas' && site.settings.newIdOnOverwrite) part.id = nextId(site);
}

export function factsOf({ name, source }: Part): {
  size: number;
  modifiedAt: string;
  type: string;
} {
  const type = lookup(name) || 'application/octet-stream';
  if ('base64' in source) {
    const size = Buffer.byteLength(source.base64, 'base64');
    return { size, modifiedAt: source.modifiedAt, type };
  }
  const file = statSync(resolve(SAMPLES, source.path), { throwIfNoEntry: false });
  return { size: file?.size ?? 0, modifiedAt: (file?.mtime ?? new Date(0)).toISOString(), type };
}

export async function bytesOf({ name, source }: Part): Promise<Buffer> {
  if ('base64' in source) return Buffer.from(source.base64, 'base64');
  return readFile(resolve(SAMPLES, source.path)).catch(() => {
    throw new Refusal(404, `${name} can no longer be read from disk.`);
  });
}

export const textOf = async (part: Part): Promise<string> => String(await bytesOf(part));

export const sectionOf = (course: Course, content: Content): Section | undefined =>
  course.sections.find(({ id }) => id === content.sectionId);

export const isHidden = (course: Course, content: Content): boolean =>
  content.hidden || sectionOf(course, content)?.hidden === true;

/** Locked outright, or outside its dates. */
export const isLocked = ({ locked, unlockAt, lockAt }: Content): boolean =>
  locked || Date.parse(unlockAt ?? '') > Date.now() || Date.parse(lockAt ?? '') < Date.now();
