import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import type { Site } from '../site.js';
import { addContent, SAMPLES } from './content.js';
import { addCourse, addSection, courseById } from './courses.js';
import { addPerson, addStudents, enrol, personById } from './people.js';
import type { Content, Course, Person } from './records.js';

const CLASS_SIZE = 60;
const MAX_FOLDER_FILES = 5000;

interface Manifest {
  title: string;
  label: string;
  syllabus: string;
  sections: {
    name: string;
    contents: (Partial<Pick<Content, 'kind' | 'name' | 'hidden' | 'locked'>> & { path: string })[];
  }[];
}

export interface Sample {
  course: Course;
  otherCourse: Course;
  instructor: Person;
  assistant: Person;
  admin: Person;
  students: Person[];
}

export function sampleOf(site: Site): Sample {
  const { courseIds, instructorId, assistantId, adminId, studentIds } = site.state.sample;
  return {
    course: courseById(site, courseIds[0]),
    otherCourse: courseById(site, courseIds[1]),
    instructor: personById(site, instructorId),
    assistant: personById(site, assistantId),
    admin: personById(site, adminId),
    students: studentIds.map((id) => personById(site, id)),
  };
}

function enrolSamplePeople(site: Site, course: Course): void {
  const { instructor, assistant, students } = sampleOf(site);
  enrol(course, instructor, 'teacher');
  enrol(course, assistant, 'assistant');
  const missing = students.filter(({ id }) => !course.enrolments.some((e) => e.personId === id));
  for (const student of missing) enrol(course, student, 'student');
}

function addSampleCourse(site: Site, manifest: Manifest): Course {
  const syllabus = readFileSync(join(SAMPLES, manifest.syllabus), 'utf8');
  const course = addCourse(site, { ...manifest, syllabus });
  for (const { name, contents } of manifest.sections) {
    const section = addSection(site, course, { name });
    for (const content of contents) {
      addContent(site, course, { name: basename(content.path), ...content, section });
    }
  }
  return course;
}

export function addSamples(site: Site): void {
  const staff = (title: string): string =>
    addPerson(site, {
      name: `Sample ${title}`,
      email: `${title.toLowerCase()}@example.com`,
      admin: title === 'Admin',
    }).id;
  const manifests = JSON.parse(readFileSync(join(SAMPLES, 'courses.json'), 'utf8')) as Manifest[];
  const courses = manifests.map((manifest) => addSampleCourse(site, manifest));
  site.state.sample = {
    courseIds: courses.map(({ id }) => id),
    instructorId: staff('Instructor'),
    assistantId: staff('Assistant'),
    adminId: staff('Admin'),
    studentIds: addStudents(site, courseById(site, courses[0]?.id), CLASS_SIZE).map(({ id }) => id),
  };
  for (const course of courses) enrolSamplePeople(site, course);
}

/** Regular files in natural order. Links are not followed, as they may lead out of the folder. */
function listFiles(folder: string, files: string[] = []): string[] {
  const entries = readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  for (const entry of entries) if (entry.isFile()) files.push(join(folder, entry.name));
  if (files.length > MAX_FOLDER_FILES) {
    throw new Error(`it holds over ${MAX_FOLDER_FILES} files; choose one course's folder`);
  }
  for (const entry of entries) if (entry.isDirectory()) listFiles(join(folder, entry.name), files);
  return files;
}

/** Makes a course of a folder. Files that were there before keep their ids. */
export function mirrorFolder(site: Site, given: string): Course {
  const folder = resolve(given);
  let files: string[];
  try {
    files = listFiles(folder);
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new Error(`Cannot make a course of ${folder}: ${reason}.`, { cause });
  }
  let course = site.state.courses.find((candidate) => candidate.folder === folder);
  if (!course) {
    course = addCourse(site, { title: basename(folder), label: 'Your files' });
    course.folder = folder;
    enrolSamplePeople(site, course);
  }

  const known = new Map(course.contents.map((c) => ['path' in c.source && c.source.path, c]));
  const knownSections = new Map(course.sections.map((section) => [section.name, section]));
  course.contents = [];
  course.sections = [];
  for (const path of files) {
    const name = relative(folder, join(path, '..')).split(sep).join(' / ') || 'Course files';
    let section = course.sections.at(-1);
    if (section?.name !== name) {
      section = addSection(site, course, { name });
      Object.assign(section, knownSections.get(name));
    }
    const content = addContent(site, course, { name: basename(path), path, section });
    Object.assign(content, known.get(path));
  }
  return course;
}
