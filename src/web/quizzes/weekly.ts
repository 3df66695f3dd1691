import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { materialsOverview, type Overview } from '../../workflows/materials/overview.js';
import { weeksLater, type Dates } from '../../workflows/quizzes/like.js';
import { checkDates } from '../../workflows/quizzes/settings.js';
import {
  patternFor,
  termOf,
  weeksToCome,
  writeWeeks,
  type Module,
  type Week,
} from '../../workflows/quizzes/weekly.js';
import { staff } from '../access.js';
import { repeated, timeField, timeInput, wholeNumberField } from '../fields.js';
import { costly } from '../limits.js';
import { groupsOf } from '../materials/rows.js';
import { startingSection, titleForSection } from '../materials/starting-section.js';
import { get, parseForm, post, type PageData } from '../route.js';
import { settingsInBrief } from './in-brief.js';

const MOST_QUESTIONS = 50;

function modulesIn(overview: Overview): Module[] {
  const names = new Set(overview.materials.flatMap(({ entry }) => entry.section ?? []));
  const groups = groupsOf(overview);
  return [...names].map((name) => {
    const rows = groups.flatMap((group) => (group.name === name ? group.rows : []));
    return {
      name,
      title: titleForSection(name),
      materialIds: rows.map(({ id }) => id),
      usableIds: rows.flatMap(({ id, ticked }) => (ticked ? id : [])),
    };
  });
}

const isOffered = ({ quiz, usableIds }: Week): boolean => !quiz && usableIds.length > 0;

interface WeeklyPage extends PageData {
  weeks: (Week & { offered: boolean; ticked: boolean })[];
  anyOffered: boolean;
  needsConsent: boolean;
  faults: string[];
  values: { count: number; opensAt: string; closesAt: string };
  most: number;
  /** The quiz that they take after. */
  source: { title: string } | undefined;
  inBrief: string;
}

const weeklyForm = (zone: string): z.ZodType<Dates & { week: string[]; count: number }> =>
  z.object({
    week: repeated.refine((names) => names.length > 0, 'Tick at least one week.'),
    count: wholeNumberField('The number of questions', 1, MOST_QUESTIONS),
    opensAt: timeField('The opening time', zone),
    closesAt: timeField('The closing time', zone),
  });

export const weeklyRoutes = [
  get('/quizzes/weekly', staff, async ({ session }) => {
    const [overview, zone] = [await materialsOverview(session), session.timeZone];
    const term = await termOf(session, modulesIn(overview));
    const toCome = weeksToCome(term);
    const { source, settings, brief, dates } = patternFor(term, undefined, zone);
    const data: WeeklyPage = {
      title: 'A quiz for each week',
      tab: 'quizzes',
      weeks: term.weeks.map((week) => ({
        ...week,
        offered: isOffered(week),
        ticked: toCome.includes(week),
      })),
      anyOffered: term.weeks.some(isOffered),
      needsConsent: overview.needsConsent,
      faults: overview.faults,
      values: {
        count: brief.count,
        opensAt: timeInput(dates.opensAt, zone),
        closesAt: timeInput(dates.closesAt, zone),
      },
      most: MOST_QUESTIONS,
      source,
      inBrief: settingsInBrief({ ...settings, opensAt: null, closesAt: null }, zone),
    };
    return { view: 'quizzes/weekly', data };
  }),

  post('/quizzes/weekly', costly(staff), async ({ session, body }) => {
    const zone = session.timeZone;
    const { week: names, count, ...dates } = parseForm(weeklyForm(zone), body);
    checkDates(dates);
    if (dates.closesAt && dates.closesAt <= new Date())
      throw new Problem('invalid', 'Give a closing time that is still to come.');
    const term = await termOf(session, modulesIn(await materialsOverview(session)));
    const chosen = term.weeks.filter((week) => names.includes(week.name) && isOffered(week));
    const lost = names.find((name) => !chosen.some((week) => week.name === name));
    if (lost !== undefined)
      throw new Problem(
        'conflict',
        `Nothing was written: “${lost}” now has a quiz, or no files to write from.`,
      );
    const first = term.weeks.indexOf(chosen[0]!);
    const { settings, brief } = patternFor(term, undefined, zone);
    await writeWeeks(
      session,
      chosen.map((week) => ({
        ...week,
        dates: weeksLater(dates, term.weeks.indexOf(week) - first, zone),
      })),
      { settings, brief: { ...brief, count } },
    );
    const notice = `Writing has begun for ${counted(chosen.length, 'draft')}. Open each to review and publish it.`;
    return { redirect: '/quizzes', notice };
  }),

  // The week that the LMS is adding to, or else the one after the last that has a quiz.
  post('/quizzes/weekly/next', costly(staff), async ({ session }) => {
    const overview = await materialsOverview(session);
    const term = await termOf(session, modulesIn(overview));
    const named = (await startingSection(session, overview.materials))?.name;
    const following = term.weeks.some(({ quiz }) => quiz) ? weeksToCome(term)[0] : undefined;
    const week = term.weeks.find(({ name }) => name === named) ?? following;
    if (week?.quiz)
      return { redirect: `/quizzes/${week.quiz.id}`, notice: 'That week already has this quiz.' };
    if (!week || !isOffered(week)) {
      const notice = 'Nothing was written, since no week is plainly the next. Choose one here.';
      return { redirect: '/quizzes/weekly', notice };
    }
    const { dates, ...pattern } = patternFor(term, week, session.timeZone);
    const [quiz] = await writeWeeks(session, [{ ...week, dates }], pattern);
    return { redirect: `/quizzes/${quiz!.id}` };
  }),
];
