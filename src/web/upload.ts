import type { Request, Response } from 'express';
import multer, { MulterError, type StorageEngine } from 'multer';
import { Problem, TooSoon } from '../domain/problem.js';
import { MEGABYTE } from '../domain/sizes.js';
import { counted } from '../domain/wording.js';
import { MAX_FILE_BYTES, type CourseFile } from '../materials/file-types.js';
import { memoryBytes } from '../plumbing/memory.js';
import { uploadWasRead } from './forms/once.js';

export interface UploadLimits {
  files: number;
  /** For all the files together. */
  megabytes: number;
  /** Whether the form may come without a file. */
  optional?: boolean;
}

/** Room for the form's own headers and text fields. */
const FORM_OVERHEAD_BYTES = MEGABYTE / 2;

/** The editor sends several for each option or gap. */
const MOST_FIELDS = 1000;

const ROOM_WAIT_SECONDS = 30;

const held = new Map<Request, number>();

/** Uploads under way get a tenth of the memory, since each is copied on its way to be read. */
function holdRoom(request: Request, bytes: number): void {
  const room = Math.max(MAX_FILE_BYTES + FORM_OVERHEAD_BYTES, memoryBytes() / 10);
  if ([...held.values()].reduce((sum, other) => sum + other, bytes) > room)
    throw new TooSoon('Itemwise is busy with other large uploads.', ROOM_WAIT_SECONDS);
  held.set(request, bytes);
}

/** Frees an upload's room. That waits for its route to end, which can outlast the connection. */
export const releaseUpload = (request: Request): void => void held.delete(request);

/** Gathers a form's files in one buffer. Multer's own storage would hold each of them twice. */
function storageOf(bytes: number): StorageEngine {
  const whole = Buffer.allocUnsafeSlow(bytes);
  let filled = 0;
  let previous: Promise<unknown> = Promise.resolve();
  async function store(stream: AsyncIterable<Buffer>): Promise<{ buffer: Buffer }> {
    const start = filled;
    for await (const chunk of stream) filled += chunk.copy(whole, filled);
    return { buffer: whole.subarray(start, filled) };
  }
  return {
    _handleFile(_request, { stream }, done) {
      // The next file can begin before the last of this one has been read.
      previous = previous.then(() => store(stream)).then((file) => done(null, file), done);
    },
    _removeFile: (_request, _file, done) => done(null),
  };
}

async function readForm(request: Request, { files, megabytes }: UploadLimits): Promise<void> {
  const length = request.get('content-length');
  if (length === undefined)
    throw new Problem('invalid', 'The upload did not state its size. Send it from a browser.');
  if (Number(length) > megabytes * MEGABYTE + FORM_OVERHEAD_BYTES) {
    throw new Problem(
      'invalid',
      `Upload at most ${megabytes} MB at a time. Split it up, or compress its pictures.`,
    );
  }
  holdRoom(request, Number(length));
  const limits = { files, fields: MOST_FIELDS, fieldNestingDepth: 0 };
  const storage = storageOf(Number(length));
  const parse = multer({ defParamCharset: 'utf8', limits, storage }).array('files');
  const error = await new Promise((resolve) => parse(request, request.res as Response, resolve));
  if (error instanceof MulterError && error.code === 'LIMIT_FILE_COUNT')
    throw new Problem('invalid', `Upload at most ${counted(files, 'file')} at a time.`);
  if (error) throw new Problem('invalid', 'The upload did not arrive whole. Try again.');
}

/**
 * The files of a form's input named "files". Its text fields land in `request.body`. An upload that
 * is too large is refused before any of it is read.
 */
export async function receiveFiles(request: Request, limits: UploadLimits): Promise<CourseFile[]> {
  if (request.is('multipart')) await readForm(request, limits);
  await uploadWasRead(request);
  const files = Array.isArray(request.files) ? request.files : [];
  if (files.length === 0 && !limits.optional) {
    const wanted = limits.files === 1 ? 'a file' : 'one or more files';
    throw new Problem('invalid', `Choose ${wanted} to upload.`);
  }
  return files.map(({ originalname, buffer }) => ({ path: originalname, bytes: buffer }));
}
