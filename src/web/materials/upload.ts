import type { Request, Response } from 'express';
import multer, { MulterError } from 'multer';
import { Problem } from '../../domain/problem.js';
import { MAX_FILE_BYTES, MEGABYTE, type CourseFile } from '../../materials/file-types.js';

export const UPLOAD_LIMITS = { files: 100, megabytes: MAX_FILE_BYTES / MEGABYTE };

/** Room for the form's own headers around the files. */
const FORM_OVERHEAD_BYTES = UPLOAD_LIMITS.files * 1024;

const TOO_LARGE = `Upload at most ${UPLOAD_LIMITS.megabytes} MB at a time. Send the files in several rounds, or compress their pictures.`;
const TOO_MANY = `Upload at most ${UPLOAD_LIMITS.files} files at a time, or put them in a zip.`;

const parse = multer({
  defParamCharset: 'utf8',
  limits: { files: UPLOAD_LIMITS.files, fields: 5 },
}).array('files');

/** The files of the upload form. One that is too large is refused before any of it is read. */
export async function receiveFiles(request: Request): Promise<CourseFile[]> {
  const length = request.get('content-length');
  if (length === undefined)
    throw new Problem('invalid', 'The upload did not state its size. Send it from a browser.');
  if (Number(length) > MAX_FILE_BYTES + FORM_OVERHEAD_BYTES)
    throw new Problem('invalid', TOO_LARGE);
  const error = await new Promise((resolve) => parse(request, request.res as Response, resolve));
  if (error) {
    const tooMany = error instanceof MulterError && error.code === 'LIMIT_FILE_COUNT';
    throw new Problem(
      'invalid',
      tooMany ? TOO_MANY : 'The upload did not arrive whole. Try again.',
    );
  }
  const files = Array.isArray(request.files) ? request.files : [];
  if (files.length === 0) throw new Problem('invalid', 'Choose one or more files to upload.');
  return files.map(({ originalname, buffer }) => ({ path: originalname, bytes: buffer }));
}
