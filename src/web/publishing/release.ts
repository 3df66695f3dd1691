// Publishing asks when answers are released, unless the settings already say.
import { DateTime } from 'luxon';
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { approvedEntries, type QuizSettings, type Release } from '../../domain/quiz.js';
import { waitsOf } from '../../domain/release.js';
import { quizzesIn, type StoredQuiz } from '../../store/quizzes.js';
import { lastPublished, nextDates } from '../../workflows/quizzes/like.js';
import { changeSettings } from '../../workflows/quizzes/settings.js';
import { timeField, timeInput, typedValues } from '../fields.js';
import { orShowAgain, parseForm, type Reply, type View } from '../route.js';
import type { CourseSession } from '../session.js';

const CHOICES = ['closing-time', 'by-hand', 'on-submit'] as const;

/** It suggests what the course's last quiz had: closing by hand, or at that time of the week. */
async function releasePage(quiz: StoredQuiz, zone: string, typed: object): Promise<View> {
  const from = DateTime.max(
    DateTime.now(),
    DateTime.fromJSDate(quiz.settings.opensAt ?? new Date()),
  );
  const weekLater = from.setZone(zone).plus({ weeks: 1 }).endOf('day').toJSDate();
  const last = lastPublished(await quizzesIn(quiz))?.settings;
  const usual = last && nextDates(last, zone, from.plus({ days: 1 }).toJSDate()).closesAt;
  const isByHand = last?.closesAt === null && last.release.key === 'after-close';
  const values = {
    release: isByHand ? 'by-hand' : 'closing-time',
    closesAt: timeInput(usual ?? weekLater, zone),
    ...typed,
  };
  return { view: 'publishing/release', data: { title: `Publish ${quiz.title}`, quiz, values } };
}

function settingsChosen(settings: QuizSettings, zone: string, body: unknown): QuizSettings {
  const { release } = parseForm(z.object({ release: z.enum(CHOICES) }), body);
  if (release === 'by-hand') return settings;
  if (release === 'on-submit') {
    const soonest = (when: Release): Release => (when === 'after-close' ? 'on-submit' : when);
    const { score, key, explanations } = settings.release;
    const sooner = {
      score: soonest(score),
      key: soonest(key),
      explanations: soonest(explanations),
    };
    return { ...settings, release: { ...settings.release, ...sooner } };
  }
  const { closesAt } = parseForm(z.object({ closesAt: timeField('The closing time', zone) }), body);
  if (closesAt === null || closesAt <= new Date())
    throw new Problem('invalid', 'Give a closing time that is still to come.');
  return { ...settings, closesAt };
}

/** Runs `publish` once it is settled. Until then it gives the page that asks. */
export async function onceReleaseIsSettled(
  session: CourseSession,
  quiz: StoredQuiz,
  body: unknown,
  publish: () => Promise<Reply>,
): Promise<Reply> {
  const [typed, zone] = [typedValues(body), session.timeZone];
  if (typed.release === undefined) {
    const { score, key } = waitsOf(quiz, new Date());
    const isOpenEnded = [score, key].includes('closing') && quiz.publishedAt === null;
    // One with no questions is refused by `publish`, before anything is asked.
    return isOpenEnded && approvedEntries(quiz).length > 0
      ? releasePage(quiz, zone, {})
      : publish();
  }
  return orShowAgain(
    async () => {
      await changeSettings(session, quiz, quiz.title, settingsChosen(quiz.settings, zone, body));
      return publish();
    },
    () => releasePage(quiz, zone, typed),
  );
}
