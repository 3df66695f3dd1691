// What someone gets for a form sent from an expired page: what they typed, and a way to send it.
import type { Request, Response } from 'express';
import multer from 'multer';
import { ID } from '../domain/kinds/kind.js';
import { MEGABYTE } from '../domain/sizes.js';
import { PROOF } from './browser-proof.js';
import { typedValues } from './fields.js';
import { SHOWN } from './forms/stale.js';
import { STAMP } from './forms/stamp.js';
import { isRenewable } from './renewal.js';
import { sendPage } from './respond.js';
import { ended, type Session } from './session.js';

const MOST_FIELDS = 2000;
/** More than a question with its images. */
const MOST_BYTES = 12 * MEGABYTE;

/** Reads an upload's text and lets its files go by. Gives whether it had any. */
async function readText(request: Request, response: Response): Promise<boolean> {
  let hadFiles = false;
  const parse = multer({
    limits: { fields: MOST_FIELDS, fieldNestingDepth: 0 },
    fileFilter(_request, _file, keep) {
      hadFiles = true;
      keep(null, false);
    },
  }).any();
  await new Promise((resolve) => parse(request, response, resolve));
  return hadFiles;
}

const isWords = ({ name, value }: { name: string; value: string }): boolean =>
  ![STAMP, SHOWN].includes(name) && !['', 'on'].includes(value.trim()) && !ID.test(value);

export async function returnExpiredForm(
  session: Session,
  request: Request,
  response: Response,
): Promise<void> {
  if (!(Number(request.get('content-length')) <= MOST_BYTES)) throw ended('This page has expired.');
  const hadFiles = await readText(request, response);
  const fields = Object.entries(typedValues(request.body))
    .filter(([name]) => name !== PROOF)
    .flatMap(([name, values]) => [values].flat().map((value) => ({ name, value })));
  const length = fields.reduce((sum, { value }) => sum + value.length, 0);
  if (length > MEGABYTE) throw ended('This page has expired.');
  const data = {
    title: 'This page had expired',
    typed: fields.filter(isWords),
    hadFiles,
    again: isRenewable(session) && {
      action: request.originalUrl,
      multipart: Boolean(request.is('multipart')),
      fields,
    },
  };
  sendPage(response, 'expired-form', data, 401);
}
