import { counted } from '../../domain/wording.js';
import type { QuizRequest } from '../request.js';
import type { Course } from './course.js';

export const WRONG_LANGUAGE = (language: string): string =>
  `Without a language model, questions can be written only in English, not in ${language}. Ask your administrator to connect a model, or write the questions yourself.`;

/** Why a quiz came out short, and what would help. */
export function explainShortfall(
  { count, topics, documents, existing, rejected }: QuizRequest,
  written: number,
  { unread }: Course,
): string {
  const { notEnglish, notTeaching } = unread;
  const files = (number: number): string =>
    `${counted(number, 'file')} ${number === 1 ? 'was' : 'were'}`;
  const sentences = [
    `${written === 0 ? 'No questions' : `Only ${written} of the ${counted(count, 'question')}`} could be written.`,
    notEnglish + notTeaching < documents.length &&
      `Without a language model, each question needs a term that the files clearly define and three others like it, and there are no${written + existing.length + rejected.length > 0 ? ' more' : ''} such terms${topics.length > 0 ? ' on the chosen topics' : ''}.`,
    notEnglish > 0 &&
      `${files(notEnglish)} left out because only English can be read without a model.`,
    notTeaching > 0 && `${files(notTeaching)} left out as syllabus, set work or answer key.`,
    `For more, ${topics.length > 0 ? 'widen the topics, ' : ''}add readings, notes or a glossary with lines such as “term: meaning”, or ask your administrator to connect a model.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
