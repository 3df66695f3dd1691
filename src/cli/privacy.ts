import { existsSync } from 'node:fs';
import { open, readFile, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { messageOf, Problem } from '../domain/problem.js';
import { counted } from '../domain/wording.js';
import { settings } from '../plumbing/settings.js';
import { erasureOf } from '../store/erasures.js';
import { Institutions } from '../store/institutions.js';
import { inCourse } from '../store/model.js';
import { checkPause, endPause } from '../store/restoring.js';
import { erase } from '../workflows/privacy/erase.js';
import { exportAll } from '../workflows/privacy/export-all.js';
import {
  findCourseNamed,
  findInstitution,
  findPerson,
  type NamedSubject,
} from '../workflows/privacy/find.js';
import { gradesOwed } from '../workflows/privacy/owed.js';
import {
  applyReceipts,
  listReceipts,
  receiptOf,
  receiptsIn,
} from '../workflows/privacy/receipts.js';
import { idleCourses } from '../workflows/privacy/retention.js';
import { countEach, scopeOf, selectionsOf } from '../workflows/privacy/selections.js';
import type { Named } from './commands/privacy.js';
import { cannot } from './files.js';
import { describeReceipt, keepReceipts, receiptsFolder, receiptsKeptIn } from './kept-receipts.js';
import { withServices } from './services.js';

/** Names come from an LMS, and must not forge a line. */
const say = (line: string): void => console.log(line.replace(/\n/g, ' '));

const dayOf = (date: Date): string => date.toISOString().slice(0, 10);

async function find({ kind, institution, name }: Named): Promise<NamedSubject> {
  const found = await findInstitution(institution);
  if (kind === 'institution') return found;
  return (kind === 'person' ? findPerson : findCourseNamed)(found.id, name);
}

async function archiveOf(subject: NamedSubject): Promise<NodeJS.ReadableStream> {
  if (subject.kind !== 'person') return exportAll(scopeOf(subject));
  const { personFile } = await import('../web/privacy/person-file.js');
  return personFile(scopeOf(subject), subject.id, { forOperator: true });
}

export const exportTo = (named: Named, path: string): Promise<void> =>
  withServices(async () => {
    const subject = await find(named);
    if ((await countEach(selectionsOf(subject))).length === 0) {
      throw new Problem('not-found', `This ${subject.kind} has been erased, so nothing is stored.`);
    }
    const file = await open(path, 'wx', 0o600).catch((error: unknown) => {
      throw new Problem('invalid', `Cannot write ${path} (${messageOf(error)}). Name a new file.`);
    });
    try {
      await pipeline(await archiveOf(subject), file.createWriteStream());
    } catch (error) {
      await rm(path);
      throw error;
    }
    say(`Wrote ${path} for ${subject.description}.`);
  });

async function describeErasure(subject: NamedSubject): Promise<void> {
  const { kind, id, description } = subject;
  say(`The ${kind} ${id}: ${description}`);
  const earlier = await erasureOf(subject);
  if (earlier) say(`It was erased on ${dayOf(earlier.erasedAt)}.`);
  const found = await countEach(selectionsOf(subject));
  if (found.length === 0) say('Nothing is stored.');
  for (const { label, count, update } of found) {
    say(
      `${count.toLocaleString('en').padStart(10)}  ${label}: ${update ? 'kept without its id' : 'deleted'}`,
    );
  }
  const owed = await gradesOwed(scopeOf(subject), kind === 'person' ? id : undefined);
  if (owed > 0) {
    say(
      `Warning: ${counted(owed, 'grade has', 'grades have')} not reached the gradebook, and after this never will.`,
    );
  }
  if (kind === 'course' && (await Institutions.exists({ 'pretest.courseId': id }))) {
    say("Warning: it holds the institution's pre-test. The built-in one takes its place.");
  }
}

export const eraseNamed = (named: Named, confirmed?: string): Promise<void> =>
  withServices(async () => {
    const subject = await find(named);
    const { kind, institutionId, id } = subject;
    if (confirmed !== undefined && confirmed !== id) {
      throw new Problem(
        'invalid',
        `${confirmed} is not this ${kind}'s id, so nothing was deleted. Leave out --confirm for a preview.`,
      );
    }
    await describeErasure(subject);
    if (confirmed === undefined) {
      const ids = kind === 'institution' ? id : `${institutionId} ${id}`;
      say('Nothing was deleted. An erasure cannot be undone. To go ahead, run:');
      return say(`  itemwise erase ${kind} ${ids} --confirm ${id}`);
    }
    const receipt = receiptOf(await erase(subject, keepReceipts));
    ['Erased.', ...describeReceipt(receipt)].forEach(say);
  });

export const printReceipts = (): Promise<void> =>
  withServices(async () => (await listReceipts()).forEach(say));

async function receiptsAt(path: string): Promise<string[]> {
  if ((await stat(path)).isDirectory()) return receiptsKeptIn(path);
  const text = await readFile(path, 'utf8');
  const found = receiptsIn(text);
  if (found.length > 0 || text.trim() === '') return found;
  throw new Error('it holds no receipt, which would start with "erased-"');
}

/** Applies the kept receipts and any at `path`, and then lets a restored install go on. */
export const applyAllReceipts = (path?: string): Promise<void> =>
  withServices(async () => {
    const folder = receiptsFolder();
    const places = [existsSync(folder) ? folder : [], path ?? []].flat();
    // As on a new machine, where finding none does not show that there were none.
    if (places.length === 0) {
      throw new Problem(
        'not-found',
        `There is no folder ${folder}. Name your copy of the receipts after --apply. If nothing was erased or revoked since the backup, name an empty file.`,
      );
    }
    const found: string[] = [];
    for (const place of places) {
      const receipts = await receiptsAt(place).catch((error: unknown) => {
        throw cannot(`read ${place}`, error);
      });
      say(`Read ${counted(receipts.length, 'receipt')} from ${place}.`);
      found.push(receipts.join('\n'));
    }
    const { unknown, erased, revoked } = await applyReceipts(found.join('\n'));
    say(
      `${counted(unknown, 'receipt was', 'receipts were')} new here. Erased again: ${erased}. Revoked again: ${revoked}.`,
    );
    await keepReceipts();
    if (!(await checkPause())) return;
    await endPause();
    say('Itemwise is no longer paused.');
  });

export const previewRetention = (tried?: number): Promise<void> =>
  withServices(async () => {
    const days = tried ?? settings().STUDENT_DATA_DAYS;
    if (days === undefined) return say('STUDENT_DATA_DAYS is not set, so nothing is removed.');
    for (const { id, name } of await Institutions.find().sort('name').lean()) {
      const courses = await idleCourses(id, days);
      say(`${name}: ${counted(courses.length, 'course')} idle for ${counted(days, 'day')}`);
      for (const course of courses) {
        const owed = await gradesOwed(inCourse(course));
        const fate = owed > 0 ? `kept, with ${counted(owed, 'grade')} owed` : 'to be removed';
        say(
          `  ${course.courseId}  ${course.title}: last opened ${dayOf(course.openedOn)}; ${fate}`,
        );
      }
    }
  });
