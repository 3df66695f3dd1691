import { posix } from 'node:path';
import type { Request } from 'express';
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { counted } from '../../domain/wording.js';
import { MAX_FILE_BYTES } from '../../materials/file-types.js';
import { disconnect, isConnected } from '../../workflows/materials/consent.js';
import { otherStoredPaths } from '../../workflows/materials/overview.js';
import { pathStep } from '../../workflows/materials/paths.js';
import { KEPT_SCAN } from '../../workflows/materials/records.js';
import { addUploads, removeUpload } from '../../workflows/materials/uploads.js';
import { staff } from '../access.js';
import { requiredText } from '../fields.js';
import { costly } from '../limits.js';
import { get, orShowAgain, parseForm, post, type Reply, type Route, type View } from '../route.js';
import type { CourseSession } from '../session.js';
import { receiveFiles } from '../upload.js';
import { materialPicker } from './picker.js';

const UPLOAD_LIMITS = { files: 100, megabytes: MAX_FILE_BYTES / MEGABYTE };
const MOST_REASONS_SHOWN = 3;

async function filesPage(session: CourseSession): Promise<View> {
  const picker = await materialPicker(session);
  const listedIds = picker.groups.flatMap(({ rows }) => rows.map(({ id }) => id));
  return {
    view: 'materials/files',
    data: {
      title: 'Course files',
      tab: 'materials',
      styles: ['materials'],
      scripts: ['course-files'],
      picker,
      unlisted: await otherStoredPaths(session, listedIds),
      connected: await isConnected(session),
      limits: UPLOAD_LIMITS,
    },
  };
}

async function upload(session: CourseSession, request: Request): Promise<Reply> {
  const files = await receiveFiles(request, UPLOAD_LIMITS);
  const { documents, skipped: unread } = await addUploads(session, files);
  const skipped = unread.filter(({ reason }) => reason !== KEPT_SCAN);
  const scans = unread.length - skipped.length;
  const reasons = skipped
    .slice(0, MOST_REASONS_SHOWN)
    .map(({ path, reason }) => `${pathStep(posix.basename(path))}: ${reason}`);
  if (documents.length + scans === 0)
    throw new Problem('invalid', `Nothing could be read. ${reasons.join(' ')}`);
  const others =
    skipped.length > 0 ? `Skipped ${counted(skipped.length, 'file')}. ${reasons.join(' ')}` : '';
  const partly = documents.filter(({ notices }) => notices?.length).length;
  const inPart = partly > 0 ? `, ${partly} of them only in part` : '';
  const notices = [
    documents.length > 0 && `Read ${counted(documents.length, 'file')}${inPart}.`,
    scans > 0 && `Kept ${counted(scans, 'scan')} for the model to read when you write questions.`,
    others,
  ];
  return { redirect: '/materials', notice: notices.filter(Boolean).join(' ') };
}

export const materialRoutes: Route[] = [
  get('/materials', staff, ({ session }) => filesPage(session)),

  // These two let a page carry on by itself once Canvas is connected in another window.
  get('/materials/connection', staff, async ({ session }) => ({
    json: { connected: await isConnected(session) },
  })),
  get('/materials/picker', staff, async ({ session }) => ({
    view: 'materials/picker',
    data: { title: 'Course files', tab: 'materials', picker: await materialPicker(session) },
  })),

  post('/materials/upload', costly(staff), ({ session, raw }) =>
    orShowAgain(
      () => upload(session, raw),
      () => filesPage(session),
    ),
  ),

  post('/materials/remove', staff, async ({ session, body }) => {
    const form = parseForm(z.object({ upload: requiredText('The file name', 500) }), body);
    await removeUpload(session, form.upload);
    return { redirect: '/materials', notice: `Removed ${form.upload}.` };
  }),

  post('/materials/disconnect', staff, async ({ session }) => ({
    redirect: '/materials',
    notice: (await disconnect(session))
      ? 'Canvas is disconnected.'
      : 'Itemwise has forgotten your approval, but Canvas did not confirm. You can also remove it in Canvas under Account, Settings, Approved Integrations.',
  })),
];
