import { createTransport } from 'nodemailer';
import { STAFF_ROLES } from '../../domain/launch.js';
import { printable } from '../../domain/plain-text.js';
import { log } from '../../plumbing/log.js';
import { settings } from '../../plumbing/settings.js';
import type { Actor } from '../../store/audit.js';
import { Members, type Member } from '../../store/members.js';
import { ACROSS_INSTITUTIONS, inCourse } from '../../store/model.js';
import { latestNight } from '../operations/nightly.js';
import { newsSince } from './news.js';

/** Time for the night's calibration to finish. */
const AFTER_NIGHT_MS = 3 * 3600_000;

export const canSendMail = (): boolean => settings().SMTP_URL !== undefined;

/** An address opts this person in for this course, and null opts them out. */
export async function setDigest(actor: Actor, digestTo: string | null): Promise<void> {
  await Members.updateOne(
    { ...inCourse(actor), personId: actor.personId },
    { $set: { digestTo, digestedAt: new Date() } },
  );
}

async function sendDigest(member: Member): Promise<void> {
  const { SMTP_URL, MAIL_FROM, PUBLIC_URL } = settings();
  const readAt = new Date();
  const news = await newsSince(member, member.digestedAt);
  if (!news[0] || !member.digestTo) return;
  const lines = news.map(({ quizTitle, change }) => `${quizTitle}\n${change?.summary}`);
  await createTransport(SMTP_URL).sendMail({
    from: MAIL_FROM ?? `itemwise@${new URL(PUBLIC_URL).hostname}`,
    to: member.digestTo,
    subject: printable(`Itemwise: what changed in ${news[0].courseTitle}`),
    text: printable(
      [
        ...lines,
        'Open Itemwise in your course to read the reports, or to stop these e-mails.',
      ].join('\n\n'),
    ),
  });
  await Members.updateOne(
    { ...inCourse(member), personId: member.personId },
    { $set: { digestedAt: readAt } },
  );
}

/** At most one e-mail a night for each person and course. What a failed one held goes in the next. */
export async function sendDueDigests(now = new Date()): Promise<void> {
  if (!canSendMail()) return;
  const night = latestNight(
    new Date(now.getTime() - AFTER_NIGHT_MS),
    settings().NIGHTLY_HOUR,
    settings().TIME_ZONE,
  );
  const due = {
    digestTo: { $type: 'string' },
    digestNight: { $not: { $gte: night } },
    role: { $in: STAFF_ROLES },
    enrolled: true,
  } as const;
  for (;;) {
    const member = await Members.findOneAndUpdate(
      due,
      { $set: { digestNight: night } },
      ACROSS_INSTITUTIONS,
    ).lean();
    if (member === null) return;
    // A mail server's refusal quotes the address, so only the course is logged.
    await sendDigest(member).catch(() =>
      log.warn({ courseId: member.courseId }, 'A digest was not sent'),
    );
  }
}
