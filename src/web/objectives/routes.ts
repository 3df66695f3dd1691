import { z } from 'zod';
import { LONGEST_OBJECTIVE, MOST_OBJECTIVES, type Objective } from '../../domain/objectives.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { LONGEST_SYLLABUS } from '../../materials/objectives.js';
import { PURPOSE_MARKS } from '../../materials/purpose.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { objectiveListsOf, objectivesOf } from '../../store/objectives.js';
import { cancelWriting, requestObjectives } from '../../workflows/authoring/request-writing.js';
import { coverageOf, type Coverage } from '../../workflows/bank/listing.js';
import { confirmProposed, saveObjectives } from '../../workflows/objectives/objectives.js';
import {
  coursesWithObjectives,
  objectivesJobScope,
  proposeFromCourse,
  proposeFromMaterial,
  proposeFromUpload,
  proposePasted,
} from '../../workflows/objectives/sources.js';
import { staff } from '../access.js';
import { repeated, requiredText, typedValues } from '../fields.js';
import { refuseIfStale, type FormValues } from '../forms/stale.js';
import { costly } from '../limits.js';
import { materialPicker, type MaterialPicker } from '../materials/picker.js';
import { get, parseForm, post, type PageData, type Reply } from '../route.js';
import { receiveFiles } from '../upload.js';
import { modelJobIn, type ModelJob } from './job.js';

const UPLOAD = { files: 1, megabytes: 20 };

interface ObjectivesPage extends PageData {
  objectives: (Objective & Coverage)[];
  proposed: (Objective & { isTooLong: boolean })[];
  untagged: number;
  values: FormValues;
  job: ModelJob;
  longest: number;
}

interface AddPage extends PageData {
  picker: MaterialPicker;
  /** The file that looks like the syllabus. */
  syllabusId: string | undefined;
  courses: { courseId: string; title: string }[];
  hasModel: boolean;
  megabytes: number;
}

const oneLine = requiredText('An objective', LONGEST_OBJECTIVE).transform((text) =>
  text.replace(/\s+/g, ' '),
);
const ids = repeated.refine(({ length }) => length <= 2 * MOST_OBJECTIVES, 'Too many objectives.');
const listForm = z.object({ id: ids, remove: repeated, up: z.string().optional() });
const confirmForm = z.object({ id: ids, keep: repeated, dismiss: z.string().optional() });

const typedAs = (body: unknown, id: string): Objective => ({
  id,
  text: parseForm(oneLine, typedValues(body)[`text-${id}`] ?? ''),
});

const valuesOf = (objectives: Objective[]): FormValues => ({
  id: objectives.map(({ id }) => id),
  ...Object.fromEntries(objectives.map(({ id, text }) => [`text-${id}`, text])),
});

const proposedReply = (added: number): Reply => ({
  redirect: '/objectives',
  notice:
    added > 0
      ? `Found ${counted(added, 'new objective')}, for you to confirm.`
      : 'Nothing was added: these objectives are here already.',
});

export const objectiveRoutes = [
  get('/objectives', staff, async ({ session }) => {
    const job = await modelJobIn(objectivesJobScope(session));
    const [{ objectives, proposed }, coverage] = await Promise.all([
      objectiveListsOf(session),
      coverageOf(session),
    ]);
    const data: ObjectivesPage = {
      title: 'Objectives',
      tab: 'objectives',
      styles: ['bank'],
      scripts: ['refresh'],
      objectives: objectives.map((one) => ({ ...one, ...coverage(one.id) })),
      proposed: proposed.map((one) => ({ ...one, isTooLong: one.text.length > LONGEST_OBJECTIVE })),
      untagged: coverage(null).approved + coverage(null).drafts,
      values: valuesOf(objectives),
      job,
      longest: LONGEST_OBJECTIVE,
    };
    return { view: 'objectives/list', data };
  }),

  post('/objectives', staff, async ({ session, body }) => {
    const stored = await objectivesOf(session);
    refuseIfStale(body, valuesOf(stored), (name) => {
      const at = stored.findIndex(({ id }) => name === `text-${id}`);
      return at < 0
        ? 'which objectives there are'
        : `objective ${at + 1} (now “${stored[at]!.text}”)`;
    });
    const { id: shown, remove, up } = parseForm(listForm, body);
    const list = stored
      .filter(({ id }) => !remove.includes(id))
      .map((one) => (shown.includes(one.id) ? typedAs(body, one.id) : one));
    const moved = list.findIndex(({ id }) => id === up);
    if (moved > 0) list.splice(moved - 1, 0, ...list.splice(moved, 1));
    await saveObjectives(session, list);
    return moved > 0
      ? { redirect: `/objectives#objective-${list[moved - 1]!.id}` }
      : { redirect: '/objectives', notice: 'The objectives are saved.' };
  }),

  post('/objectives/confirm', staff, async ({ session, body }) => {
    const { id: shown, keep, dismiss } = parseForm(confirmForm, body);
    const kept = shown.filter((id) => !dismiss && keep.includes(id)).map((id) => typedAs(body, id));
    await confirmProposed(session, shown, kept);
    return {
      redirect: '/objectives',
      notice:
        kept.length > 0
          ? `Confirmed ${counted(kept.length, 'objective')}.`
          : 'The proposals are dismissed.',
    };
  }),

  post('/objectives/paste', costly(staff), async ({ session, body }) => {
    const form = z.object({ text: requiredText('The list of objectives', LONGEST_SYLLABUS) });
    return proposedReply(await proposePasted(session, parseForm(form, body).text));
  }),

  get('/objectives/add', staff, async ({ session }) => {
    const [picker, courses] = await Promise.all([
      materialPicker(session),
      coursesWithObjectives(session),
    ]);
    const files = picker.groups.flatMap(({ rows }) => rows).filter(({ readable }) => readable);
    const syllabus =
      files.find(({ title }) => /objectives|outcomes/i.test(title)) ??
      files.find(({ marks }) => marks.includes(PURPOSE_MARKS.logistics!));
    const data: AddPage = {
      title: 'Add objectives',
      tab: 'objectives',
      scripts: ['upload'],
      picker,
      syllabusId: syllabus?.id,
      courses,
      hasModel: modelSettings() !== null,
      megabytes: UPLOAD.megabytes,
    };
    return { view: 'objectives/add', data };
  }),

  post('/objectives/read', costly(staff), async ({ session, body }) => {
    const { file } = typedValues(body);
    if (typeof file !== 'string' || file === '') throw new Problem('invalid', 'Choose a file.');
    return proposedReply(await proposeFromMaterial(session, file));
  }),

  post('/objectives/upload', costly(staff), async ({ session, raw }) => {
    const [file] = await receiveFiles(raw, UPLOAD);
    return proposedReply(await proposeFromUpload(session, file!));
  }),

  post('/objectives/propose', costly(staff), async ({ session, body }) => {
    const { material } = parseForm(z.object({ material: repeated }), body);
    if (material.length === 0) throw new Problem('invalid', 'Tick at least one file.');
    await requestObjectives(session, material);
    return { redirect: '/objectives' };
  }),

  post('/objectives/propose/cancel', staff, async ({ session }) => {
    await cancelWriting(objectivesJobScope(session));
    return { redirect: '/objectives' };
  }),

  post('/objectives/copy', staff, async ({ session, body }) => {
    const { course } = parseForm(z.object({ course: z.string('Choose a course.') }), body);
    return proposedReply(await proposeFromCourse(session, course));
  }),
];
