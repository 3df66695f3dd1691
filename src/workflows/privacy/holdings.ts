// Every collection, with what export, erasure and retention do to it. A test fails for one that
// is missing. Records go in this order: those that start work first, those that find the rest last.
import type { mongo } from 'mongoose';
import { STAFF_ROLES } from '../../domain/launch.js';
import { ERASED } from '../../store/members.js';

type Document = mongo.Document;

/** A field that holds the id of a person or course. */
export interface Mention {
  field: string;
  /** Takes the id out of a record that is others' too. Without this, the record is deleted. */
  remove?: (id: string) => Document | Document[];
}

export interface PersonMention extends Mention {
  label: string;
  /** The projection for their export. Null where it is given in words, as far as released. */
  shown: ((id: string) => Document) | null;
}

export interface Holding {
  label: string;
  /** Deleted with its course and institution, with its institution only, or never. */
  owner: 'course' | 'institution' | 'install';
  /** Where its owners' ids are, if not in `institutionId` and `courseId`. */
  keys?: { institutionId: string; courseId?: string };
  /** Narrows what goes with a course, where several can own one record. */
  soleOwner?: (courseId: string) => Document;
  /** Fields left out of exports: secrets, mostly. */
  omitted?: string[];
  people?: PersonMention[];
  /** Mentions of a course other than its own. */
  courses?: Mention[];
  /** The students' part, which retention deletes, or changes if `update` is given. */
  students?: { where: Document; update?: Document };
}

const only =
  (...fields: string[]) =>
  (): Document =>
    Object.fromEntries(['courseId', ...fields].map((field) => [field, 1]));

const allBut =
  (...fields: string[]) =>
  (): Document =>
    Object.fromEntries(['institutionId', 'personId', ...fields].map((field) => [field, 0]));

/** A report on fewer students is as good as their own marks. */
const FEWEST_ANONYMOUS = 5;
const ALL = { where: {} };
const set = (field: string, value: unknown) => (): Document => ({ $set: { [field]: value } });

/** Of the elements of an array, those whose `key` is the id. */
const own = (array: string, key: string, id: string): Document => ({
  $filter: { input: `$${array}`, cond: { $eq: [`$$this.${key}`, { $literal: id }] } },
});

const eachOf = (input: unknown, value: Document): Document => ({ $map: { input, in: value } });

/** Takes a person's name off the elements of an array that they made. */
const unsigned =
  (array: string) =>
  (id: string): Document[] => {
    const by = { $cond: [{ $eq: ['$$this.by', { $literal: id }] }, ERASED, '$$this.by'] };
    return [{ $set: { [array]: eachOf(`$${array}`, { $mergeObjects: ['$$this', { by }] }) } }];
  };

export const HOLDINGS: Record<string, Holding> = {
  registrations: { label: 'LMS registrations', owner: 'institution', omitted: ['content'] },
  invitations: { label: 'Invitations', owner: 'institution', omitted: ['id'] },
  jobs: {
    label: 'Queued jobs',
    owner: 'course',
    keys: { institutionId: 'data.institutionId', courseId: 'data.courseId' },
    courses: [{ field: 'data.courseIds', remove: (id) => ({ $pull: { 'data.courseIds': id } }) }],
    omitted: ['failReason'],
  },
  writingJobs: {
    label: 'Requests to write questions',
    owner: 'course',
    people: [
      {
        field: 'personId',
        label: 'Requests to write questions',
        shown: only('quizId', 'task.kind', 'task.brief', 'state', 'createdAt'),
      },
    ],
  },
  // Before attempts, or a delivery could work out a lower grade from those that are left.
  grades: {
    label: 'Grades',
    owner: 'course',
    people: [{ field: 'personId', label: 'Grades', shown: null }],
    students: ALL,
  },
  attempts: {
    label: 'Attempts',
    owner: 'course',
    people: [
      { field: 'personId', label: 'Attempts', shown: null },
      {
        field: 'marks.by',
        label: 'Attempts that they marked',
        shown: (id) => ({
          courseId: 1,
          quizId: 1,
          marked: eachOf(own('marks', 'by', id), { at: '$$this.at' }),
        }),
        remove: unsigned('marks'),
      },
    ],
    students: ALL,
  },
  practiceSteps: {
    label: 'Practice answers',
    owner: 'course',
    people: [{ field: 'personId', label: 'Practice answers', shown: null }],
    students: ALL,
  },
  coursePractice: { label: 'Settings of practice', owner: 'course' },
  quizCredits: {
    label: 'Working copies of marks',
    owner: 'course',
    omitted: ['personIds', 'changedIds', 'packed'],
    people: [
      { field: 'personIds', label: 'Working copies of marks', shown: null },
      { field: 'changedIds', label: 'Working copies of marks', shown: null },
    ],
    students: ALL,
  },
  questionReports: {
    label: 'Reported questions',
    owner: 'course',
    people: [{ field: 'personId', label: 'Reported questions', shown: allBut('id') }],
    students: ALL,
  },
  audit: {
    label: 'History entries',
    owner: 'course',
    omitted: ['pending'],
    people: [
      {
        field: 'studentId',
        label: 'Changes that staff made for them',
        shown: only('quizId', 'summary', 'at'),
      },
      {
        field: 'personId',
        label: 'Changes that they made',
        shown: only('quizId', 'summary', 'at'),
        remove: set('personId', ERASED),
      },
    ],
    students: { where: { studentId: { $ne: null } } },
  },
  picker_tickets: {
    label: 'Unfinished choices of a quiz',
    owner: 'course',
    omitted: ['id', 'settings'],
    people: [
      { field: 'personId', label: 'Unfinished choices of a quiz', shown: only('createdAt') },
    ],
  },
  canvasGrants: {
    label: 'Canvas connections',
    owner: 'institution',
    omitted: ['sealed'],
    people: [{ field: 'personId', label: 'Canvas connections', shown: only('keyId') }],
  },
  itemReviews: {
    label: "Administrators' verdicts on questions",
    owner: 'institution',
    people: [
      {
        field: 'personId',
        label: 'Verdicts on questions',
        shown: allBut('keys'),
        remove: set('personId', ERASED),
      },
    ],
  },
  links: {
    label: 'Assignments',
    owner: 'course',
    courses: [{ field: 'awaitsCourseId', remove: set('awaitsCourseId', null) }],
  },
  quizzes: {
    label: 'Quizzes',
    owner: 'course',
    people: [
      {
        field: 'allowances.personId',
        label: 'Extensions and extra attempts',
        shown: (id) => ({
          courseId: 1,
          quizId: '$id',
          granted: eachOf(own('allowances', 'personId', id), {
            closesAt: '$$this.closesAt',
            extraAttempts: '$$this.extraAttempts',
          }),
        }),
        remove: (personId) => ({ $pull: { allowances: { personId } } }),
      },
      {
        field: 'sitters.personId',
        label: 'Make-ups',
        shown: (id) => ({
          courseId: 1,
          quizId: {
            $getField: { field: 'quizId', input: { $first: own('sitters', 'personId', id) } },
          },
        }),
        remove: (personId) => ({ $pull: { sitters: { personId } } }),
      },
      {
        field: 'regrades.by',
        label: 'Quizzes that they regraded',
        shown: (id) => ({
          courseId: 1,
          quizId: '$id',
          regrades: eachOf(own('regrades', 'by', id), {
            kind: '$$this.rule.kind',
            at: '$$this.at',
            undoneAt: '$$this.undoneAt',
          }),
        }),
        remove: unsigned('regrades'),
      },
    ],
    courses: [{ field: 'copiedFrom.courseId', remove: set('copiedFrom', null) }],
    students: {
      where: { $or: [{ 'allowances.0': { $exists: true } }, { 'sitters.0': { $exists: true } }] },
      update: { $set: { allowances: [], sitters: [] } },
    },
  },
  itemVersions: {
    label: 'Versions of questions',
    owner: 'course',
    people: [
      {
        field: 'author.personId',
        label: 'Questions that they wrote',
        shown: () => ({ ...only('version', 'stem', 'createdAt')(), options: '$body.options.text' }),
        remove: set('author.personId', ERASED),
      },
    ],
  },
  images: {
    label: 'Images',
    owner: 'course',
    keys: { institutionId: 'institutionId', courseId: 'courseIds' },
    soleOwner: (id) => ({ courseIds: { $in: [[id], []] } }),
    courses: [{ field: 'courseIds', remove: (id) => ({ $pull: { courseIds: id } }) }],
    omitted: ['bytes', 'courseIds'],
  },
  courseObjectives: { label: 'Objectives', owner: 'course' },
  itemTags: { label: 'Tags of questions', owner: 'course' },
  formulas: { label: 'Formulas, as pages show them', owner: 'course' },
  relatives: { label: 'Which questions give each other away', owner: 'course' },
  itemChecks: { label: 'Checks of questions', owner: 'course' },
  bankImports: { label: 'Uploaded banks, not yet confirmed', owner: 'course' },
  bankImportRows: { label: 'Questions of uploaded banks', owner: 'course' },
  bankSelections: { label: 'Questions ticked in the bank in the last day', owner: 'course' },
  shares: {
    label: 'Questions offered to another course',
    owner: 'course',
    courses: [{ field: 'toCourseId' }],
  },
  approvals: { label: 'Approvals of questions', owner: 'course' },
  rejections: { label: 'Rejected questions', owner: 'course' },
  materials: { label: 'Course files', owner: 'course' },
  documents: { label: 'Texts of course files', owner: 'course', omitted: ['original'] },
  itemRatings: { label: "A model's ratings of questions", owner: 'course' },
  modelCalls: { label: 'Model calls', owner: 'course' },
  // Without this record or any attempt, no night refits the course, so its reports stay as they are.
  courseCalibrations: { label: 'Calibration states', owner: 'course', students: ALL },
  quizReports: {
    label: 'Quiz reports',
    owner: 'course',
    students: { where: { students: { $lt: FEWEST_ANONYMOUS } } },
  },
  pastResults: {
    label: 'Reports on uploaded results',
    owner: 'course',
    omitted: ['answers'],
    students: { where: { students: { $lt: FEWEST_ANONYMOUS } } },
  },
  courseOutcomes: { label: 'Standards and summaries of outcomes', owner: 'course' },
  itemReports: { label: 'Question statistics', owner: 'course' },
  itemParameters: { label: 'Estimates of questions', owner: 'course' },
  anchors: { label: 'Estimates of shared questions', owner: 'institution' },
  scales: { label: 'Scales', owner: 'institution' },
  institutionSummaries: { label: 'Summaries', owner: 'institution' },
  members: {
    label: 'Course memberships',
    owner: 'course',
    people: [{ field: 'personId', label: 'Course memberships', shown: allBut() }],
    students: { where: { role: { $nin: STAFF_ROLES } } },
  },
  courses: { label: 'Courses', owner: 'course' },
  institutions: {
    label: 'Institutions',
    owner: 'institution',
    keys: { institutionId: 'id' },
    people: [
      {
        field: 'reportViewers',
        label: 'Grants to read reports',
        shown: only('name'),
        remove: (id) => ({ $pull: { reportViewers: id } }),
      },
    ],
    courses: [{ field: 'pretest.courseId', remove: set('pretest', null) }],
  },
  erasures: { label: 'Erasures', owner: 'install' },
  agenda_logs: { label: "The queue's log, which is never turned on", owner: 'install' },
  format: { label: 'Format version', owner: 'install' },
  signing_keys: { label: 'Signing keys', owner: 'install' },
  leases: { label: 'Forms sent in the last day, sealed with their own contents', owner: 'install' },
  spent_nonces: { label: 'Used launches', owner: 'install' },
};
