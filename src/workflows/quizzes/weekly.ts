// A quiz for each of a course's weeks or modules, each like the one before.
import { USUAL_BRIEF, type WritingBrief } from '../../domain/brief.js';
import { DEFAULT_SETTINGS, type QuizSettings } from '../../domain/quiz.js';
import { derivedId } from '../../plumbing/ids.js';
import type { Actor } from '../../store/audit.js';
import { firstBriefs } from '../../store/briefs.js';
import type { InCourse } from '../../store/model.js';
import { quizzesIn, type StoredQuiz } from '../../store/quizzes.js';
import { checkBudget, requestWriting } from '../authoring/request-writing.js';
import { createQuiz } from './drafts.js';
import { lastPublished, nextDates, settingsLike, type Dates } from './like.js';

export interface Module {
  name: string;
  /** For its quiz. */
  title: string;
  materialIds: string[];
  /** Those that carry no warning. */
  usableIds: string[];
}

export interface Week extends Module {
  quiz: StoredQuiz | undefined;
}

export interface Term {
  weeks: Week[];
  lastPublished: StoredQuiz | undefined;
  briefs: Map<string, WritingBrief>;
}

/** What a week's quiz takes from an earlier one. */
export interface Pattern {
  source: StoredQuiz | undefined;
  settings: QuizSettings;
  brief: WritingBrief;
  dates: Dates;
}

/** So that two people who ask for one week get one quiz. */
const quizIdOf = ({ courseId }: InCourse, { name }: Module): string =>
  derivedId('weekly', courseId, name);

/** A week's quiz is one that was made for it, named after it, or written from its files alone. */
export async function termOf(scope: InCourse, modules: Module[]): Promise<Term> {
  const [quizzes, briefs] = await Promise.all([quizzesIn(scope), firstBriefs(scope)]);
  const weeks = modules.map((module) => {
    const [id, files] = [quizIdOf(scope, module), new Set(module.materialIds)];
    const own = quizzes.filter((quiz) => {
      const brief = briefs.get(quiz.id);
      const isFromFiles = brief?.use === 'exam' && brief.materialIds.every((one) => files.has(one));
      return !quiz.formOf && (quiz.id === id || quiz.title === module.title || isFromFiles);
    });
    return { ...module, quiz: own.find(({ publishedAt }) => publishedAt) ?? own[0] };
  });
  return { weeks, lastPublished: lastPublished(quizzes), briefs };
}

/** Those after the last that has a quiz. */
export const weeksToCome = ({ weeks }: Term): Week[] =>
  weeks
    .slice(weeks.findLastIndex(({ quiz }) => quiz) + 1)
    .filter(({ usableIds }) => usableIds.length > 0);

/** Only another week's dates are carried on: an exam's say nothing of the weekly hour. */
export function patternFor(term: Term, week: Week | undefined, zone: string): Pattern {
  const earlier = term.weeks.slice(0, week && term.weeks.indexOf(week));
  const before = earlier.findLast(({ quiz }) => quiz)?.quiz;
  const source = before ?? term.lastPublished;
  return {
    source,
    settings: source?.settings ?? DEFAULT_SETTINGS,
    brief: term.briefs.get(source?.id ?? '') ?? USUAL_BRIEF,
    dates: nextDates(before?.settings ?? DEFAULT_SETTINGS, zone),
  };
}

/** Makes a draft for each week, and starts writing it. Nothing is made if the budget falls short. */
export async function writeWeeks(
  actor: Actor,
  weeks: (Week & { dates: Dates })[],
  { settings, brief }: Pick<Pattern, 'settings' | 'brief'>,
): Promise<StoredQuiz[]> {
  await checkBudget(actor, brief.count * weeks.length);
  const quizzes = [];
  for (const week of weeks) {
    const quiz = await createQuiz(actor, week.title, {
      id: quizIdOf(actor, week),
      settings: { ...settingsLike(settings), ...week.dates },
    });
    const own = { materialIds: week.usableIds, topics: [], objectiveIds: [], use: 'exam' as const };
    await requestWriting(actor, quiz, { kind: 'add', brief: { ...brief, ...own } });
    quizzes.push(quiz);
  }
  return quizzes;
}
