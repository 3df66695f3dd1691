import { counted } from '../../domain/wording.js';
import type { QuizRequest } from '../request.js';
import type { Course } from './course.js';
import { ENGLISH, LANGUAGES } from './languages.js';

const GLOSSARY_LANGUAGES = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(
  LANGUAGES.filter((language) => language !== ENGLISH).map(({ names }) => names[1] ?? ''),
);
const REACH = `Without a model, only English text and glossaries in ${GLOSSARY_LANGUAGES} can be read, and nothing is translated.`;

const files = (count: number): string =>
  `${counted(count, 'file')} ${count === 1 ? 'was' : 'were'}`;

function causes(
  { topics, documents, language, kinds }: QuizRequest,
  written: number,
  used: number,
  course: Course | undefined,
): string[] {
  if (!course) return [`They were asked for in ${language}.`, REACH];
  const { english, other } = course.teaching;
  const setAside = documents.length - english - other;
  const more = written + used > 0 ? ' more' : '';
  const where = topics.length > 0 ? 'on the chosen topics' : 'in the chosen files';
  const found: [boolean, string][] = [
    [
      used > 0,
      `This material is used up: the course already has, or rejected, questions on ${counted(used, 'term')} in it.`,
    ],
    [
      english + other > 0,
      `Each needs a clearly defined term${kinds.includes('text') ? '' : ' and three others like it'}, and there are no${more} such terms ${where}.`,
    ],
    [course.language === ENGLISH && other > 0, `${files(other)} left out as not in English.`],
    [course.language !== ENGLISH || other > 0, REACH],
    [setAside > 0, `${files(setAside)} left out as syllabus, set work or answers.`],
  ];
  return found.filter(([holds]) => holds).map(([, sentence]) => sentence);
}

/** Why a quiz came out short, and what would help. */
export function explainShortfall(
  request: QuizRequest,
  written: number,
  used: number,
  course: Course | undefined,
): string {
  const { count, topics } = request;
  const remedies = course
    ? `${topics.length > 0 ? 'widen the topics, ' : ''}add readings or a glossary with lines such as “term: meaning”,`
    : 'write them yourself';
  return [
    `${written === 0 ? 'No questions' : `Only ${written} of ${counted(count, 'question')}`} could be written.`,
    ...causes(request, written, used, course),
    `To get more, ${remedies} or have a language model connected.`,
  ].join(' ');
}
